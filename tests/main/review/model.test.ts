// Random work on files full of look-alike hunks. The model below shares no code with the core: it knows only what it
// did to the disk, and what the screen says.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openTestWorkspace } from '../../support/workspace'
import { CONVERSATION, reviewsOn } from './harness'

const SECTIONS = 4
const SECTION_LINES = 9
const section = (value: number) => ['[env]', 'a', 'b', 'a', `timeout = ${value}`, 'b', 'a', 'b', '']
const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join('')
const linesOf = (text: string) => text.split('\n').slice(0, -1)

type Bench = ReturnType<typeof reviewsOn>
type Disk = Record<string, string>

const diskOf = (root: string): Disk =>
  Object.fromEntries(readdirSync(root).map((name) => [name, readFileSync(join(root, name), 'utf8')]))

/** The disk as a person would foretell it, from the files that are there and the marks that are drawn. */
async function foretold(bench: Bench, disk: Disk): Promise<Disk> {
  const batch = await bench.draft()
  const [after, written]: Disk[] = [{ ...disk }, {}]
  const tally = { added: 0, removed: 0 }
  for (const row of await batch.rows()) {
    if (row.mark === 'rejected' || row.mark === 'unchanged') continue
    const { body } = await bench.reviews.commands['review.diff']({ id: batch.id, file: row.id })
    const source = row.movedFrom ?? row.path
    const lines = linesOf(row.change === 'added' && !row.movedFrom ? '' : disk[source])
    for (const hunk of (body.kind === 'text' ? body.hunks : []).toReversed()) {
      const side = (other: string) => hunk.lines.filter((line) => line[0] !== other).map((line) => line.slice(1))
      const from = hunk.oldStart - Math.min(hunk.oldLines, 1)
      expect(lines.slice(from, from + hunk.oldLines)).toEqual(side('+'))
      if (hunk.mark === 'rejected') continue
      lines.splice(from, hunk.oldLines, ...side('-'))
      tally.added += hunk.lines.filter((line) => line[0] === '+').length
      tally.removed += hunk.lines.filter((line) => line[0] === '-').length
    }
    if (row.change !== 'added' || row.movedFrom) delete after[source]
    if (row.change !== 'deleted') written[row.keepsMove === false ? source : row.path] = textOf(lines)
  }
  expect((await batch.summary()).counts).toEqual(tally)
  return { ...after, ...written }
}

/** Looks again at whatever asks for it, rejects what conflicts, and accepts if that is then possible. */
async function acceptAsShown(bench: Bench): Promise<boolean> {
  const disk = diskOf(bench.root)
  if (!(await bench.list()).reviews.some(({ status }) => status === 'open')) return false
  const batch = await bench.draft()
  const { commands } = bench.reviews
  for (const { id: file, version, conflict } of await batch.rows()) {
    if (conflict) await commands['review.choose']({ id: batch.id, file, choice: { kind: 'file', keep: false } })
    else await commands['review.tick']({ id: batch.id, file, version, isTicked: true })
  }
  const { obstacle, status } = await batch.summary()
  if (obstacle || status !== 'open') return false
  const expected = await foretold(bench, disk)
  await batch.decide('accept')
  expect(diskOf(bench.root)).toEqual(expected)
  return true
}

const step = (...kinds: string[]) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    file: fc.nat(1),
    at: fc.nat(99),
    value: fc.constantFrom(30, 45, 60),
    keep: fc.boolean(),
  })

/** Plays the steps, on fresh files. A restart leaves the review nothing but what it stored. */
async function play<Step extends { kind: string }>(
  project: Parameters<typeof reviewsOn>[0],
  files: Disk,
  steps: Step[],
  perform: (step: Step, bench: Bench, index: number) => Promise<unknown>,
) {
  let bench = reviewsOn(project)
  await bench.reviews.forget(CONVERSATION)
  for (const name of readdirSync(project.root)) rmSync(join(project.root, name))
  bench.write(files)
  for (const [index, each] of steps.entries()) {
    if (each.kind === 'restart') bench = await bench.close().then(() => reviewsOn(project))
    else await perform(each, bench, index)
    await bench.list()
  }
  return bench
}

const openBatchOf = async (bench: Bench) =>
  (await bench.list()).reviews.some(({ status }) => status === 'open') ? bench.draft() : undefined

test('each choice stays with its own section, however alike the others are', async () => {
  const project = await openTestWorkspace({}, { settings: { mode: 'draft' } })
  let accepted = 0
  const steps = step(
    'edit',
    'edit',
    'edit',
    'move',
    'hunk',
    'hunk',
    'keep-move',
    'reword',
    'outside',
    'shift',
    'restart',
  )
  await fc.assert(
    fc.asyncProperty(fc.array(steps, { minLength: 8, maxLength: 20 }), async (drawn) => {
      const files = ['a', 'b'].map((path) => ({
        path: { base: path, proposed: path, kept: path },
        head: [] as string[],
        values: Array.from({ length: SECTIONS }, () => ({ base: 30, proposed: 30, kept: 30 })),
      }))
      type File = (typeof files)[number]
      const version = ({ head, values }: File, which: 'base' | 'proposed' | 'kept') =>
        textOf([...head, ...values.flatMap((value) => section(value[which]))])
      const diskAs = (which: 'base' | 'kept') =>
        Object.fromEntries(files.map((file) => [file.path[which], version(file, which)]))
      const differs = (file: File, which: 'proposed' | 'kept') =>
        [file.path, ...file.values].some((each) => each[which] !== each.base)

      const bench = await play(
        project,
        diskAs('base'),
        drawn,
        async ({ kind, file: which, at, value, keep }, bench, index) => {
          const file = files[which]
          const { path } = file
          const one = file.values[at % SECTIONS]
          const batch = await openBatchOf(bench)
          const isListed = differs(file, 'proposed') || differs(file, 'kept')
          if (kind === 'edit' && one.proposed !== value) {
            Object.assign(one, { kept: one.kept === one.proposed ? value : one.kept, proposed: value })
            await bench.call({ [path.proposed]: version(file, 'proposed') })
          } else if (kind === 'move') {
            await bench.call({ [`moved-${index}`]: { from: path.proposed } })
            const isRejected = isListed && !differs(file, 'kept')
            if (!isRejected && path.kept === path.proposed) path.kept = `moved-${index}`
            path.proposed = `moved-${index}`
          } else if (kind === 'hunk' && isListed) {
            const hunks = await batch!.hunks(path.proposed)
            if (hunks.length === 0) return
            const { oldStart } = hunks[at % hunks.length]
            const clicked = file.values[Math.floor((oldStart - file.head.length) / SECTION_LINES)]
            clicked.kept = keep ? clicked.proposed : clicked.base
            await batch!.chooseHunk(path.proposed, at % hunks.length, keep)
          } else if (kind === 'keep-move' && isListed) {
            path.kept = keep ? path.proposed : path.base
            await batch!.choose(path.proposed, { kind: 'move', keep })
          } else if (kind === 'reword' && isListed) {
            one.kept = value
            await batch!.reword(path.proposed, version(file, 'kept'))
          } else if (kind === 'shift' || (kind === 'outside' && one.base === one.proposed && one.base === one.kept)) {
            if (kind === 'shift')
              file.head.unshift(...Array.from({ length: at % 10 }, (_, line) => `# ${index}.${line}`))
            else Object.assign(one, { base: value, proposed: value, kept: value })
            bench.write({ [path.base]: version(file, 'base') })
          }
        },
      )
      accepted += Number(await acceptAsShown(bench))
      expect(diskOf(bench.root)).toEqual(diskAs('kept'))
      await bench.close()
    }),
    { numRuns: 20, endOnFailure: true },
  )
  expect(accepted).toBeGreaterThan(10)
})

test('whatever happens to repetitive files, the disk ends as the marks said', async () => {
  const project = await openTestWorkspace({}, { settings: { mode: 'draft' } })
  let accepted = 0
  const repeated = (count: number) => Array.from({ length: count }, (_, line) => 'aab'[line % 3])
  const changed = (text: string, at: number, value: number, keep: boolean) => {
    const lines = linesOf(text)
    return textOf(
      lines.toSpliced(
        at % (lines.length + 1),
        keep ? at % 3 : 0,
        ...repeated((value / 15 + at) % 4),
        ...(at % 5 ? [] : ['c']),
      ),
    )
  }
  const steps = step(
    'edit',
    'edit',
    'edit',
    'move',
    'delete',
    'hunk',
    'hunk',
    'file',
    'keep-move',
    'reword',
    'outside',
    'remove',
    'restart',
  )
  await fc.assert(
    fc.asyncProperty(fc.array(steps, { minLength: 8, maxLength: 20 }), async (drawn) => {
      const start = { a: textOf(repeated(40)), b: textOf(repeated(25)) }
      const bench = await play(project, start, drawn, async ({ kind, file: which, at, value, keep }, bench) => {
        const [path, other] = ['abc'[(which + at) % 3], 'abc'[(which + at + 1) % 3]]
        const [seen, onDisk] = [await bench.seen(path), bench.text(path)]
        if (kind === 'edit' && seen !== changed(seen ?? '', at, value, keep))
          return bench.call({ [path]: changed(seen ?? '', at, value, keep) })
        if (kind === 'move' && seen !== null && (await bench.seen(other)) === null)
          return bench.call({ [other]: { from: path } })
        if (kind === 'delete' && seen !== null && keep) return bench.call({ [path]: null })
        if (kind === 'outside') return bench.write({ [path]: changed(onDisk ?? '', at, value, keep) })
        if (kind === 'remove' && at % 4 === 0) return rmSync(join(bench.root, path), { force: true })

        const batch = await openBatchOf(bench)
        const rows = (await batch?.rows()) ?? []
        const row = rows[at % rows.length]
        if (!batch || !row) return
        const { commands } = bench.reviews
        const name = { id: batch.id, file: row.id }
        const { body } = await commands['review.diff'](name)
        const hunk = body.kind === 'text' ? body.hunks[value % body.hunks.length] : undefined
        if (kind === 'hunk' && hunk) await commands['review.choose']({ ...name, choice: { kind, hunk: hunk.id, keep } })
        if (kind === 'file') await commands['review.choose']({ ...name, choice: { kind, keep } })
        if (kind === 'keep-move') await commands['review.choose']({ ...name, choice: { kind: 'move', keep } })
        if (
          kind === 'reword' &&
          body.kind === 'text' &&
          row.mark === 'kept' &&
          row.change !== 'deleted' &&
          !row.conflict
        ) {
          const text = changed(body.kept ?? body.after, at, value, keep)
          await commands['review.choose']({ ...name, choice: { kind, text } })
        }
      })
      accepted += Number(await acceptAsShown(bench))
      await bench.close()
    }),
    { numRuns: 30, endOnFailure: true },
  )
  expect(accepted).toBeGreaterThan(10)
})
