import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../../support/scratch'
import { call } from '../../../support/scripted-api'
import { spawnStet } from '../../../support/stet-process'
import { eventsOf, setUp } from './harness'

const write = (path: string, content: string) => call('Write', { file_path: path, content })
const bash = (command: string) => call('Bash', { command })
const resultOf = ({ stdout }: { stdout: string }) => eventsOf(stdout).at(-1)

describe.runIf(process.platform === 'linux')('stet run', () => {
  test.each(['draft', 'batch'])('--mode %s applies nothing, and --continue goes on in that draft', async (mode) => {
    const { api, stet, drafts, sh } = await setUp()
    api.reply(write('b.txt', 'tool\n'), bash('echo command > a.txt'))
    api.reply('Done.')
    const first = await stet(['run', '--mode', mode, '--json', 'change both'])
    const { draft } = resultOf(first)
    expect(first.stderr).toContain(`stet draft apply ${draft}`)

    api.reply(bash('cat a.txt b.txt > c.txt'))
    api.reply('Done.')
    expect(resultOf(await stet(['run', '--continue', '--json', 'go on']))).toMatchObject({ outcome: 'done', draft })
    expect(sh('cat *')).toBe('one\n')
    expect(await drafts()).toMatchObject([{ id: draft, files: { length: 3 } }])
    await stet(['draft', 'apply', draft])
    expect(sh('cat c.txt')).toBe('command\ntool\n')
  })

  test('the setting batch still means review, and the result names no draft', async () => {
    const { api, stet, home, drafts } = await setUp()
    writeFiles(home, { 'settings.json': '{ "mode": "batch" }' })
    api.reply(write('b.txt', 'b'))
    const afterEdit = api.reply('Done.')
    expect(resultOf(await stet(['run', '--json', 'go']))).not.toHaveProperty('draft')
    expect((await afterEdit.request).told).toContain('no terminal')
    expect(await drafts()).toEqual([])
  })

  test('it waits for the checks from the settings, and tells how they ended', async () => {
    const { api, stet, home, drafts } = await setUp()
    writeFiles(home, { 'settings.json': JSON.stringify({ checks: ['grep -q new b.txt', 'exit 3'] }) })
    api.reply(write('b.txt', 'new'))
    const { status, stderr } = await stet(['run', '--mode', 'draft', 'go'])
    expect(status).toBe(0)
    expect(stderr).toMatch(/grep -q new b.txt: passed on exactly this\n.*exit 3: failed with status 3/)
    expect((await drafts())[0].runs).toEqual([
      { command: 'grep -q new b.txt', status: 0, current: true },
      { command: 'exit 3', status: 3, current: true },
    ])
  })

  test('Ctrl-C ends a command, and the draft keeps what it had changed', async () => {
    const { api, options, drafts, home, sh } = await setUp()
    api.reply(bash('echo two > a.txt; sleep 600'))
    const { child, ended } = spawnStet(['run', '--mode', 'draft', '--json', 'go'], options())
    await expect.poll(() => sh(`find '${home}' -path '*/files/a.txt' -exec cat {} + || true`)).toBe('two\n')
    child.kill('SIGINT')
    const { outcome, draft } = resultOf(await ended)
    expect(outcome).toBe('stopped')
    expect(await drafts()).toMatchObject([{ id: draft, files: [{ path: 'a.txt', change: 'modified' }] }])
  })

  test('only --commands contained runs a command unasked outside a draft', async () => {
    const { api, stet, home, read } = await setUp()
    writeFiles(home, { 'settings.json': '{ "commands": "contained" }' })
    for (const [flags, text] of [
      [[], 'one\n'],
      [['--commands', 'contained'], 'two\n'],
    ] as const) {
      api.reply(bash('echo two > a.txt'))
      api.reply('Done.')
      await stet(['run', '--mode', 'acceptEdits', ...flags, 'go'])
      expect(read('a.txt')).toBe(text)
    }
  })
})

test('with no sandbox, stet run edits in the draft, says so, and runs no command unasked', async () => {
  const { api, stet, root, drafts } = await setUp({}, { STET_SANDBOX: 'none' })
  api.reply(write('b.txt', 'b'))
  api.reply(bash('echo c > c.txt'))
  const afterCommand = api.reply('Done.')
  expect((await stet(['run', '--mode', 'draft', 'go'])).stderr).toContain('There is no sandbox')
  expect((await afterCommand.request).told).toContain('no terminal')
  expect(await drafts()).toMatchObject([{ files: [{ path: 'b.txt', change: 'added' }] }])
  expect(existsSync(join(root, 'b.txt'))).toBe(false)
})
