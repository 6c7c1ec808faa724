import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { afterAll, expect, test } from 'vitest'
import { expectBaseline } from '../e2e/support/timeline'
import { AGENT, edit, rewind } from '../main/workspace/helpers'
import { openTestWorkspace, reopenWorkspace } from '../support/workspace'
import { pathOf, sampleProject, SCALE, source } from './sample-project'
import { median, ratio, timed } from './timing'
import { openMeasuredApp } from './window/measured-app'

const MB = 1e6

const rows: Record<string, string> = {}
afterAll(() => console.table(rows))

async function shareOfACore(cpuMs: () => Promise<number>, milliseconds: number) {
  const before = await cpuMs()
  await delay(milliseconds)
  return ((await cpuMs()) - before) / milliseconds
}

/** The watcher's start is over once a second has passed quietly. */
async function untilQuiet(cpuMs: () => Promise<number>) {
  for (let tries = 0; tries < 60 && (await shareOfACore(cpuMs, 1000)) > 0.05; tries++);
}

test('rewind of 200 files', async () => {
  const place = sampleProject(10_000)
  place.commitAll()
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
  rows[`rewind of 200 named files of ${place.count}, against git restore`] = ratio(
    median(times.named),
    median(times.git),
  )
  rows['the same, found by a sweep of all files'] = ratio(median(times.all), median(times.git))
})

test('first baseline', async () => {
  const place = sampleProject(50_000)
  const git = await timed(() => place.git('add', '.'))
  place.flush()
  const start = performance.now()
  const { store } = await reopenWorkspace(place)
  rows[`first baseline of ${place.count} files, against git add`] = ratio(performance.now() - start, git)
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
  rows['growth over 100 edits of a 5 MB file'] = `${growth.toFixed(2)} MB`
  await rewind(workspace, { id: 1 })
  expect(readFileSync(join(root, 'large'), 'utf8') === original).toBe(true)
})

test('a large project, watched', async () => {
  const place = sampleProject(100_000, 2)
  const { workspace, close } = await reopenWorkspace(place, { watch: true })
  await untilQuiet(async () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000)

  const shown = new Promise((resolve) => workspace.onEntry(resolve))
  appendFileSync(join(place.root, pathOf(1)), '\n')
  rows['from a save to its entry there'] = `${(await timed(() => shown)).toFixed(0)} ms`
  rows['a sweep of all files there'] = `${(await timed(workspace.sweep)).toFixed(0)} ms`
  const edits: number[] = []
  for (let index = 0; index < 21; index++)
    edits.push(await timed(() => edit(workspace, { [pathOf(0)]: `${index}` }, AGENT)))
  rows['writing an edit there'] = `${median(edits).toFixed(1)} ms`
  expect(workspace.latestEntryId()).toBe(22)
  await close()

  const { page, cpuMs } = await openMeasuredApp(place)
  await expectBaseline(page)
  // The collections that tidy up after a start go on for about half a minute.
  await delay(45_000 * SCALE)
  const idle = await shareOfACore(cpuMs, 30_000 * SCALE)
  rows['the idle app there, core and browser'] = `${(idle * 100).toFixed(2)} % of a core`
})
