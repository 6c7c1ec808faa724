import { renameSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../../support/scratch'
import { runStet } from '../../../support/stet-process'
import { bash, write } from '../../../support/tool-calls'
import { MB, noise } from '../../history/noise'
import { shell } from '../../workspace/helpers'
import { eventsOf, setUp } from './harness'

test('pruning is told on standard error, and the JSON stays as it is', async () => {
  const { stet, root, home } = await setUp({ large: noise(2 * MB), note: 'one' })
  await stet(['history'])
  writeFiles(root, { large: '' })
  await stet(['history'])
  writeFiles(root, { note: 'two' })
  expect((await stet(['history'])).stderr).toBe('')
  writeFiles(home, { 'settings.json': '{ "historyLimitMb": 1 }' })
  const { stdout, stderr } = await stet(['history', '--json'])
  expect(stderr).toMatch(/^Warning: History passed its limit of 1 MB, so Stet pruned 2\.1\d? MB: 1 earlier version/m)
  expect(JSON.parse(stdout)).toHaveLength(2)
})

describe.runIf(process.platform === 'linux')('a renamed project', () => {
  test('goes on with its conversation and its draft, and the agent is told once', async () => {
    const { api, stet, root, options } = await setUp({ 'a.txt': 'one\n', '.gitignore': 'lent/\n', 'lent/x': 'lent\n' })
    api.reply(write('b.txt', 'tool\n'), bash('cat lent/x > a.txt'))
    api.reply('Done.')
    const { draft } = eventsOf((await stet(['run', '--mode', 'draft', '--json', 'go'])).stdout).at(-1)
    const moved = `${root}-v2`
    renameSync(root, moved)
    const there = (...args: string[]) => runStet(args, { ...options(), cwd: moved })

    const first = api.reply(bash('cat a.txt b.txt lent/x > c.txt; pwd >> c.txt'))
    const second = api.reply('Done.')
    expect((await there('run', '--continue', 'go on')).status).toBe(0)
    expect((await first.request).told).toContain(`Its folder is now ${moved}`)
    expect((await second.request).told).not.toContain('was moved')
    expect((await there('draft', 'apply', draft)).status).toBe(0)
    expect(shell({ root: moved }, 'cat c.txt')).toBe(`lent\ntool\nlent\n${moved}\n`)
  })
})
