// The invariant: every content that was on disk when Stet looked is on disk, or can be restored, or its loss was shown.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../../src/main/support/errors'
import { scratch } from '../../support/fixtures'
import { reopenWorkspace } from '../../support/workspace'
import { isWindows, numbered, survey } from './helpers'
import { inChild } from './in-child'
import { act, path, perform, type ValueOf } from './random-acts'

/** Room for all the small contents, and for two large ones. */
const settings = { historyLimitMb: 0.25 }
const LARGE_BYTES = 80_000
const TEMPORARY = /\.stet-/

const acts = fc.array(fc.oneof(act, fc.record({ is: fc.constantFrom('note', 'note', 'build'), path })), {
  minLength: 1,
  maxLength: 4,
})
const step = fc.oneof(
  { weight: 9, arbitrary: fc.record({ is: fc.constantFrom('command', 'outside'), acts }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('ignore'), rules: fc.subarray(['a', 'b/', 'é c']) }) },
  { weight: 5, arbitrary: fc.record({ is: fc.constantFrom('rewind', 'undo', 'rewindOne'), pick: fc.nat(), path }) },
  {
    weight: 1,
    arbitrary: fc.record({
      is: fc.constantFrom('SIGINT', 'SIGTERM', 'SIGKILL', 'SIGKILL'),
      pick: fc.nat(),
      moment: fc.integer({ min: 1, max: 8 }),
      acts,
    }),
  },
)

type Opened = Awaited<ReturnType<typeof reopenWorkspace>>

/** Path and hash of each file. */
const filesIn = (place: { root: string }) =>
  Object.entries(survey(place)).flatMap(([name, what]) =>
    what.startsWith('file')
      ? [{ path: Buffer.from(name.slice(1), 'latin1').toString(), hash: what.split(' ')[2] }]
      : [],
  )
const hashesIn = (place: { root: string }) => new Set(filesIn(place).map(({ hash }) => hash))

/** Stet does not look into ignored folders. */
function hashesLookedAt({ root }: { root: string }) {
  const file = join(root, '.gitignore')
  const ignored = existsSync(file) ? readFileSync(file, 'utf8').replaceAll('/', '').split('\n') : []
  const isInSight = (path: string) =>
    !path
      .split('/')
      .slice(0, -1)
      .some((folder) => ignored.includes(folder))
  return filesIn({ root }).flatMap(({ path, hash }) => (isInSight(path) ? [hash] : []))
}

const unlessOverlapping = (error: unknown) => {
  if (!(error instanceof UserError) || !error.message.includes('overlap')) throw error
}

/** Gives the contents that must not be lost, found with none of Stet's code. */
async function play(opened: Opened, steps: ValueOf<typeof step>[]) {
  const { root, workspace } = opened
  const owed = new Set(hashesLookedAt(opened))
  let made = 0

  function performAll(actions: ValueOf<typeof acts>) {
    for (const action of actions) {
      const outputLength = action.is === 'build' ? LARGE_BYTES : 20
      const content = createHash('shake256', { outputLength }).update(String(++made)).digest()
      const isNew = action.is === 'note' || action.is === 'build'
      perform(root, isNew ? { is: 'write', path: action.path, content } : (action as ValueOf<typeof act>))
    }
  }

  /** What Stet itself removes it owes, wherever that lay. */
  async function byStet(work: () => Promise<unknown>) {
    const before = filesIn(opened).filter(({ path }) => !TEMPORARY.test(path))
    await work()
    const left = hashesIn(opened)
    for (const { hash } of before) if (!left.has(hash)) owed.add(hash)
  }

  for (const next of steps) {
    const entry = 'pick' in next ? (next.pick % workspace.latestEntryId()) + 1 : 0
    if (next.is === 'ignore') {
      writeFileSync(join(root, '.gitignore'), next.rules.join('\n'))
    } else if (!('pick' in next)) {
      const command = next.is === 'command' && (await workspace.startRecording({ author: 'command', label: 'run' }))
      performAll(next.acts)
      if (command) await command.end()
    } else if (!entry) {
      continue
    } else if ('moment' in next) {
      const env = { KILL_AT: String(next.moment), KILL_WITH: next.is }
      await byStet(async () => expect((await inChild(opened, { rewind: entry }, { env })).error).toBeUndefined())
      // On Windows every signal that a program sends kills.
      if (next.is !== 'SIGKILL' && !isWindows)
        expect(filesIn(opened).filter(({ path }) => TEMPORARY.test(path))).toEqual([])
      performAll(next.acts)
      await byStet(async () => (await reopenWorkspace(opened, { settings })).close())
    } else {
      const paths = next.is === 'rewindOne' ? [next.path] : undefined
      const request =
        next.is === 'undo' ? { kind: next.is, entries: [entry] } : { kind: 'rewind' as const, entry, paths }
      await byStet(() => workspace.restore(request).catch(unlessOverlapping))
    }
    await workspace.sweep()
    for (const hash of hashesLookedAt(opened)) owed.add(hash)
  }
  return owed
}

/** Restores the content into an emptied project. Only a large one may be pruned instead, and its entry must say so. */
async function expectRestorable({ root, workspace }: Opened, hash: string) {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true })
  await workspace.sweep()
  const change = [...workspace.timeline.changes({ from: 1 })].find(
    ({ before }) => before?.kind === 'file' && before.hash === hash,
  )
  expect(change, `a change that took ${hash} away`).toBeDefined()
  const { entry, path, before } = change!
  const request = { kind: 'rewind' as const, entry, paths: [path] }
  await workspace.restore(request)
  if (hashesIn({ root }).has(hash)) return
  expect((await workspace.previewRestore(request)).leftAlone).toContainEqual(
    expect.objectContaining({ path, kind: 'pruned' }),
  )
  expect([workspace.timeline.entry(entry).pruned, before?.kind === 'file' && before.size >= LARGE_BYTES]).toEqual([
    true,
    true,
  ])
}

test('nothing is lost under ignore rules, modes, hard links, renames, a small limit, signals and kills', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
      const opened = await reopenWorkspace(scratch({ 'a/a': numbered(30), 'b/b': 'mine' }), { settings })
      for (const hash of await play(opened, steps)) await expectRestorable(opened, hash)
      await opened.close()
    }),
    { numRuns: Number(process.env.STET_MODEL_RUNS ?? 4), endOnFailure: true },
  )
}, 600_000)
