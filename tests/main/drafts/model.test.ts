import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isFolder, isLeaf, isSameState, type FileState } from '../../../src/main/history/file-state'
import { ancestorsOf } from '../../../src/main/history/project-path'
import { NONE, openFolders, statesIn } from './helpers'

type States = Map<string, FileState>

const paths = fc.array(fc.constantFrom('a', 'b', 'é c'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'))
const actions = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'remove', 'move', 'chmod', 'link', 'mkdir'),
  path: paths,
  other: paths,
  text: fc.constantFrom('one', 'two', 'three', ''),
})
type Action = typeof actions extends fc.Arbitrary<infer Value> ? Value : never
const rounds = fc.record({
  inCopy: fc.array(actions),
  inProject: fc.array(actions),
  isLast: fc.nat(3).map((n) => n === 0),
})

function act(root: string, { kind, path, other, text }: Action) {
  const [states, place] = [statesIn(root), join(root, path)]
  if (ancestorsOf(path).some((folder) => isLeaf(states.get(folder) ?? null))) return
  const there = states.get(path)?.kind
  if (kind === 'chmod') return void (there === 'file' && chmodSync(place, text === 'one' ? 0o644 : 0o755))
  if (kind === 'move' && (!states.has(other) || `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`)))
    return
  if (kind !== 'write' || there !== 'file') rmSync(place, { recursive: true, force: true })
  if (kind !== 'remove') mkdirSync(dirname(place), { recursive: true })
  if (kind === 'write') writeFileSync(place, text)
  if (kind === 'mkdir') mkdirSync(place)
  if (kind === 'link') symlinkSync(`to/${other}`, place)
  if (kind === 'move') renameSync(join(root, other), place)
}

/** The files and links of the project with the states on top. */
function leavesOf(project: States, states: States) {
  const needed = new Set([...states].flatMap(([path, state]) => (state ? ancestorsOf(path) : [])))
  const isCovered = (path: string) =>
    ancestorsOf(path).some((folder) => isLeaf(states.get(folder) ?? null) && !needed.has(folder))
  const all = new Map([...project, ...states])
  return new Map([...all].filter(([path, state]) => isLeaf(state) && !needed.has(path) && !isCovered(path)))
}

test(
  'a copy is the project plus the states, and collecting gives the true difference',
  { timeout: 120_000 },
  async () => {
    const { root, folders, workspace } = await openFolders()
    let count = 0
    const property = fc.asyncProperty(fc.array(rounds, { minLength: 1, maxLength: 5 }), async (script) => {
      let states: States = new Map()
      let copy = await folders.open(`draft ${++count}`, { states })
      for (const { inCopy, inProject, isLast } of script) {
        const before = statesIn(copy.root)
        for (const action of inCopy) act(copy.root, action)
        for (const action of inProject) act(root, action)
        const after = statesIn(copy.root)
        const { changes, commit } = await copy.collect('model')
        const difference = [...new Set([...before.keys(), ...after.keys()])]
          .sort()
          .map((path) => ({ path, before: before.get(path) ?? null, after: after.get(path) ?? null }))
          .filter((change) => !isSameState(change.before, change.after))
        expect(changes).toMatchObject(difference)
        for (const state of changes.flatMap((change) => [change.before, change.after])) {
          if (state?.kind === 'file') expect(await workspace.contents.read(state.hash)).toHaveLength(state.size)
        }
        await commit()
        for (const change of changes) states.set(change.path, change.after)

        if (isLast) {
          await folders.finish(`draft ${count}`)
          copy = await folders.open(`draft ${++count}`, { states: (states = new Map()) })
          expect(statesIn(copy.root)).toEqual(statesIn(root))
        } else await copy.update(states)
        const [project, updated] = [statesIn(root), statesIn(copy.root)]
        expect(leavesOf(updated, NONE)).toEqual(leavesOf(project, states))
        for (const [path, state] of states) if (isFolder(state)) expect(updated.get(path)).toEqual(state)
        expect(copy.fingerprint()).toBe(await folders.fingerprintOf(states))
        const listed = (all: States) => JSON.stringify([...leavesOf(all, NONE)].sort(([a], [b]) => (a < b ? -1 : 1)))
        expect(copy.fingerprint() === (await folders.fingerprintOf(NONE))).toBe(listed(project) === listed(updated))
      }
      await folders.finish(`draft ${count}`)
    })
    await fc.assert(property, { seed: 11, numRuns: 40, endOnFailure: true })
  },
)
