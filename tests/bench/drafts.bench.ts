import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { NONE, reopenFolders, runIn, sh } from '../main/drafts/helpers'
import { makeScratch, writeFiles } from '../support/scratch'

/** 10 gives a project of 100,000 files. */
const SCALE = Number(process.env.STET_BENCH_SCALE ?? 1)

const rows: Record<string, { ms: number; cpuMs: number }> = {}
afterAll(() => console.table(rows))

/** The CPU time is this process's, with its workers and without its children. */
async function timed<Result>(name: string, work: () => Result, times = 1) {
  const [start, cpu] = [performance.now(), process.cpuUsage()]
  for (let run = 1; run < times; run++) await work()
  const result = await work()
  const { user, system } = process.cpuUsage(cpu)
  rows[name] = {
    ms: Math.round((performance.now() - start) / times),
    cpuMs: Math.round((user + system) / 1000 / times),
  }
  return result
}

test('drafts beside git worktree add', { timeout: 1_800_000 }, async () => {
  const place = makeScratch({ '.gitignore': 'node_modules\n' })
  onTestFinished(place.remove, 1_800_000)
  const lines = Array.from({ length: 250 }, (_, line) => `line ${line}\n`).join('')
  for (let i = 0; i < 10_000 * SCALE; i++)
    writeFiles(place.root, { [`src/m${i % 97}/d${i % 13}/f${i}.ts`]: `// ${i}\n${lines}` })
  for (let i = 0; i < 20_000; i++) writeFiles(place.root, { [`node_modules/p${i % 500}/f${i}.js`]: 'dep' })
  sh(place.root, 'git init -q; git add -A; git -c gc.auto=0 -c user.name=a -c user.email=a@b commit -qm one')
  await timed('git worktree add', () => sh(place.root, `git worktree add -q ${join(place.home, 'tree')}`))

  async function start(draft: string) {
    const opened = await reopenFolders(place, { baselined: false })
    const copy = await opened.folders.open(draft, { states: NONE })
    expect(await runIn(copy, 'cat node_modules/p7/f7.js')).toBe('dep')
    await copy.collect('bench')
    return { ...opened, copy }
  }
  const first = await timed('first draft, to its first result', () => start('first'))
  await timed('the rest of the baseline', first.workspace.whenBaselined)
  await first.folders.finish('first')
  await first.folders.close()
  await first.close()
  const { copy, folders } = await timed('next draft, to its first result', () => start('next'))

  async function command() {
    await runIn(copy, 'echo more >> log.txt')
    await (await copy.collect('bench')).commit()
  }
  await timed('update', () => copy.update(NONE), 10)
  await timed('command and collect', command, 20)
  await timed('collect', () => copy.collect('bench'), 20)
  await timed('fingerprint of the project, first', () => folders.fingerprintOf(NONE))
  await timed('fingerprint of the project', () => folders.fingerprintOf(NONE), 10)
  await timed('fingerprint of the project, quick', () => folders.fingerprintOf(NONE, { quick: true }), 10)
  console.log(folders.usage())
})
