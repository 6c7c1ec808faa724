import { execFileSync } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as delay } from 'node:timers/promises'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { expectBaseline } from '../e2e/support/timeline'
import { AGENT, edit, rewind } from '../main/workspace/helpers'
import { makeScratch, writeFiles } from '../support/scratch'
import { openTestWorkspace, reopenWorkspace } from '../support/workspace'
import { openMeasuredApp } from './window/measured-app'

/** Below 1 for a quick look. The targets are for 1. */
const SCALE = Number(process.env.STET_BENCH_SCALE ?? 1)
const MB = 1e6
const REMOVAL_MS = 600_000

const rows: Record<string, { measured: string; target: string }> = {}
afterAll(() => console.table(rows))

const source = (lines: number, salt: number) =>
  Array.from(
    { length: lines },
    (_, i) => `export const value_${salt}_${i} = compute(${i}, 'item ${(i * 7919) % 1000}')\n`,
  ).join('')
const pathOf = (index: number) => `src/m${index % 97}/d${index % 13}/f${index}.ts`
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]
const ratio = (ours: number, theirs: number) =>
  `${(ours / theirs).toFixed(2)} × (${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms)`

async function timed(work: () => unknown) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function shareOfACore(cpuMs: () => Promise<number>, milliseconds: number) {
  const before = await cpuMs()
  await delay(milliseconds)
  return ((await cpuMs()) - before) / milliseconds
}

/** The watcher's start is over once a second has passed quietly. */
async function untilQuiet(cpuMs: () => Promise<number>) {
  for (let tries = 0; tries < 60 && (await shareOfACore(cpuMs, 1000)) > 0.05; tries++);
}

/** Flushed, so that writing it out is not counted against whoever is measured first. */
function project(fullCount: number, lines = 40) {
  const place = makeScratch()
  onTestFinished(place.remove, REMOVAL_MS)
  const count = Math.round(fullCount * SCALE)
  for (let index = 0; index < count; index++) writeFiles(place.root, { [pathOf(index)]: source(lines, index) })
  const flush = () => process.platform === 'win32' || execFileSync('sync')
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'gc.auto=0']
  const git = (...inputs: string[]) =>
    execFileSync('git', [...identity, ...inputs], { cwd: place.root, encoding: 'utf8' })
  git('init', '-q')
  flush()
  return { ...place, count, git, flush }
}

test('rewind of 200 files', async () => {
  const place = project(10_000)
  place.git('add', '.')
  place.git('commit', '-qm', 'start')
  const { workspace } = await reopenWorkspace(place)
  const paths = Array.from({ length: 200 }, (_, index) => pathOf(index))
  async function change() {
    for (const path of paths) appendFileSync(join(place.root, path), '// changed\n')
    place.flush()
    await delay(100)
    await workspace.sweep()
    return { id: workspace.latestEntryId() }
  }

  const times = { git: [] as number[], named: [] as number[], all: [] as number[] }
  for (let round = 0; round < 9; round++) {
    for (const [way, chosen] of [
      ['named', paths],
      ['all', undefined],
    ] as const) {
      const entry = await change()
      times[way].push(await timed(() => rewind(workspace, entry, chosen)))
      expect(place.git('status', '--porcelain')).toBe('')
    }
    await change()
    times.git.push(await timed(() => place.git('restore', '--', ...paths)))
    await workspace.sweep()
  }
  rows[`rewind of 200 named files of ${place.count}`] = {
    measured: ratio(median(times.named), median(times.git)),
    target: '2 × git restore',
  }
  rows['the same, found by a sweep of all files'] = {
    measured: ratio(median(times.all), median(times.git)),
    target: '2 × git restore',
  }
})

test('first baseline', async () => {
  const place = project(50_000)
  const git = await timed(() => place.git('add', '.'))
  place.flush()
  const start = performance.now()
  const { store } = await reopenWorkspace(place)
  rows[`first baseline of ${place.count} files`] = {
    measured: ratio(performance.now() - start, git),
    target: '1.5 × git add',
  }
  expect(store.db.get('SELECT count(*) AS count FROM contents')).toEqual({ count: place.count })
})

test('growth over small edits of a large file', async () => {
  const original = source(100_000, 0).slice(0, 5 * MB)
  const { workspace, root } = await openTestWorkspace({ large: original })
  const before = workspace.status().sizeBytes
  let text = original
  for (let index = 1; index <= 100; index++) {
    text = text.replace(`value_0_${index * 800} `, `renamed${index} `)
    await edit(workspace, { large: text })
  }
  const growth = (workspace.status().sizeBytes - before) / MB
  rows['growth over 100 edits of a 5 MB file'] = { measured: `${growth.toFixed(2)} MB`, target: '10 MB' }
  await rewind(workspace, { id: 1 })
  expect(readFileSync(join(root, 'large'), 'utf8') === original).toBe(true)
})

test('the main thread while 5,000 files are recorded and rewound', async () => {
  const place = project(5000)
  const { workspace } = await reopenWorkspace(place)
  for (let index = 0; index < place.count; index++) appendFileSync(join(place.root, pathOf(index)), '\n')
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  stalls.enable()
  const { token } = await workspace.previewRestore({ kind: 'rewind', entry: 1 })
  const entry = await workspace.restore({ kind: 'rewind', entry: 1 }, { token })
  await delay(10)
  stalls.disable()
  rows[`longest task in a rewind of ${place.count} files`] = {
    measured: `${(stalls.max / 1e6).toFixed(0)} ms`,
    target: '100 ms',
  }
  expect(entry!.fileCount).toBe(place.count)
})

test('a large project, watched', async () => {
  const place = project(100_000, 2)
  const { workspace, close } = await reopenWorkspace(place, { watch: true })
  await untilQuiet(async () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000)

  const shown = new Promise((resolve) => workspace.onEntry(resolve))
  appendFileSync(join(place.root, pathOf(1)), '\n')
  rows['from a save to its entry there'] = { measured: `${(await timed(() => shown)).toFixed(0)} ms`, target: '' }
  rows['a sweep of all files there'] = { measured: `${(await timed(workspace.sweep)).toFixed(0)} ms`, target: '' }
  const edits: number[] = []
  for (let index = 0; index < 21; index++)
    edits.push(await timed(() => edit(workspace, { [pathOf(0)]: `${index}` }, AGENT)))
  rows['writing an edit there'] = { measured: `${median(edits).toFixed(1)} ms`, target: '' }
  expect(workspace.latestEntryId()).toBe(22)
  await close()

  const { page, cpuMs } = await openMeasuredApp(place)
  await expectBaseline(page)
  // The collections that tidy up after a start go on for about half a minute.
  await delay(45_000 * SCALE)
  const idle = await shareOfACore(cpuMs, 30_000 * SCALE)
  rows['the idle app there, core and browser'] = { measured: `${(idle * 100).toFixed(2)} % of a core`, target: '1 %' }
})
