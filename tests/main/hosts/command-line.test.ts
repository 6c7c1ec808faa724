import { chmodSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parseInvocation } from '../../../src/main/hosts/cli/arguments'
import { damageMarkOf } from '../../../src/main/store/database'
import { openStore } from '../../../src/main/store/store'
import { writeFiles } from '../../support/scratch'
import { call } from '../../support/scripted-api'
import { spawnStet } from '../../support/stet-process'
import { eventsOf, setUp } from './cli/harness'

const isWindows = process.platform === 'win32'

const read = () => call('Read', { file_path: 'a.txt' })
const edit = (from: string, to: string) => call('Edit', { file_path: 'a.txt', old_string: from, new_string: to })

describe('usage', () => {
  test.each([
    ['run', 'needs a prompt'],
    ['run --mode plan go', '--mode takes'],
    ['run --commands free go', '--commands takes'],
    ['draft', 'takes run, list, diff, apply or drop'],
    ['draft run npm test', 'after two dashes'],
    ['draft run npm -- test', 'after two dashes'],
    ['draft run --draft= -- ls', "--draft needs a draft's ID"],
    ['draft diff', "needs a draft's ID"],
    ['draft list x', 'does not take "x"'],
    ['draft apply x --check=', '--check needs a command'],
    ['draft drop x --file a', 'does not take --file'],
    ['run --allow npm go', 'is not a rule'],
    ['history --dry-run', 'does not take --dry-run'],
    ['rewind', "needs an entry's ID"],
    ['rewind 1 2', 'does not take "2"'],
    ['rewind 1 --file=', '--file needs a path'],
    ['undo 1 --project=', '--project needs a folder'],
    ['undo 1 x', '"x" is not'],
    ['serve --port 70000', '--port takes'],
    ['serve a --project b', 'Name the folder once'],
    ['--frobnicate', 'Unknown option'],
  ])('stet %s is wrong: %s', (line, message) => {
    expect(() => parseInvocation(line.split(' '))).toThrow(message)
  })

  test('wrong usage exits 2, and a missing folder 1', async () => {
    const { stet } = await setUp()
    expect(await stet(['rewind'])).toMatchObject({ status: 2, stderr: expect.stringContaining('stet --help') })
    expect(await stet(['history', '--project', 'gone'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no folder at .*gone/),
    })
  })

  test("a folder that holds Stet's own data is refused", async () => {
    const { stet } = await setUp()
    expect(await stet(['history', '--project', '..'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('STET_HOME'),
    })
  })
})

describe('stet run', () => {
  test('edits, prints JSON events, continues, and is rewound', async () => {
    const { api, stet, read: text } = await setUp()
    api.reply('Looking.', read())
    api.reply(edit('one', 'two'))
    api.reply('Changed it.')
    const first = await stet(['run', '--mode', 'acceptEdits', '--json', 'change it'])
    expect(eventsOf(first.stdout)).toMatchObject([
      { type: 'start', conversation: expect.any(String) },
      { type: 'text', text: 'Looking.' },
      {
        type: 'tool',
        name: 'Read',
        input: { file_path: 'a.txt' },
        isError: false,
        output: expect.stringContaining('one'),
      },
      { type: 'tool', name: 'Edit', isError: false },
      { type: 'text', text: 'Changed it.' },
      { type: 'result', outcome: 'done', text: 'Changed it.', usage: { outputTokens: expect.any(Number) } },
    ])
    expect([first.status, text('a.txt')]).toEqual([0, 'two\n'])

    const again = api.reply('Still \u001b[2Jhere.')
    expect(await stet(['run', '--continue', 'and now?'])).toMatchObject({
      status: 0,
      stdout: 'Still \\u001b[2Jhere.\n',
    })
    expect(JSON.stringify((await again.request).body.messages)).toContain('Changed it.')

    const [entry] = JSON.parse((await stet(['history', '--json'])).stdout)
    expect(entry).toMatchObject({ author: 'agent', files: [{ path: 'a.txt', change: 'modified' }] })
    expect((await stet(['rewind', String(entry.id)])).status).toBe(0)
    expect([text('a.txt'), api.refusals]).toEqual(['one\n', []])
  })

  test('with no terminal, declines what needs a decision and tells the agent', async () => {
    const { api, stet, root } = await setUp({ '.stet/settings.json': '{ "permissions": { "allow": ["Bash"] } }' })
    api.reply(call('Write', { file_path: 'src/allowed.txt', content: 'x' }))
    api.reply(call('Write', { file_path: 'other.txt', content: 'x' }))
    const afterEdit = api.reply(call('Bash', { command: 'echo x > ran.txt' }))
    const afterCommand = api.reply('Done.')
    const { status, stderr } = await stet(['run', '--allow', 'Edit(src/**)', 'go'])

    expect(status).toBe(0)
    expect(stderr).toContain('until you trust it')
    for (const reply of [afterEdit, afterCommand]) {
      expect((await reply.request).results).toMatchObject([
        { isError: true, text: expect.stringContaining('no terminal') },
      ])
    }
    expect(readdirSync(root).sort()).toEqual(['.stet', 'src'])
  })

  test('asks on a terminal', async () => {
    const { api, home, onTerminal, read: text } = await setUp()
    const command = () => call('Bash', { command: 'echo x >> ran.txt' })
    api.reply(read())
    api.reply(edit('one', 'two'))
    api.reply(edit('two', 'three'))
    const afterRejection = api.reply(command())
    api.reply(command())
    api.reply(edit('two', 'four'))
    const afterRefusal = api.reply('Done.')

    const { pty, exited, shows } = onTerminal(['run', 'go'])
    for (const [shown, answer] of [
      [/-one[^]*\+two[^]*Accept this edit/, 'y'],
      [/\+three[^]*Accept this edit/, 'n'],
      [/why/, 'two is enough'],
      [/\$ echo x >> ran\.txt[^]*Allow it/, 'c'],
    ] as const) {
      await shows(shown)
      pty.write(`${answer}\r`)
    }

    // An edit that is accepted but may no longer be written must not leave the turn waiting.
    await shows(/\+four[^]*Accept this edit/)
    writeFiles(home, { 'settings.json': '{ "permissions": { "deny": ["Edit(a.txt)"] } }' })
    pty.write('y\r')

    expect(await exited).toBe(0)
    expect((await afterRefusal.request).told).toContain('could not be applied')
    expect((await afterRejection.request).told).toContain('two is enough')
    expect([text('a.txt'), text('ran.txt').match(/x/g)]).toEqual(['two\n', ['x', 'x']])
  })

  test.skipIf(isWindows)('Ctrl-C stops the turn, and the conversation can go on', async () => {
    const { api, stet, options } = await setUp()
    const held = api.reply('Thinking about it').held()
    const { child, ended } = spawnStet(['run', '--json', 'go'], options())
    await held.request
    child.kill('SIGINT')
    const { status, stdout } = await ended
    expect([status, eventsOf(stdout).at(-1)]).toMatchObject([1, { type: 'result', outcome: 'stopped' }])
    expect([(await stet(['run', '--continue', 'go on'])).status, api.refusals]).toEqual([0, []])
  })

  test('an invalid settings file stops it, naming the key', async () => {
    const { api, stet } = await setUp({ '.stet/settings.json': '{ "staleEdits": true }' })
    const { status, stdout } = await stet(['run', '--json', 'go'])
    expect([status, eventsOf(stdout)]).toMatchObject([
      1,
      [{ type: 'result', error: expect.stringContaining('"staleEdits"') }],
    ])
    expect(api.requests).toEqual([])
  })
})

test('a settings file that was broken can be rewound', async () => {
  const { stet, root, read: text } = await setUp({ '.stet/settings.json': '{}' })
  await stet(['history'])
  writeFiles(root, { '.stet/settings.json': '<<<<<<< HEAD' })
  expect(await stet(['undo', '1'])).toMatchObject({ status: 0, stderr: expect.stringContaining('is not valid') })
  expect(text('.stet/settings.json')).toBe('{}')
})

test.each(['run go', 'undo 1'])('stet %s tells of a database that it set aside', async (line) => {
  const { stet, root, home } = await setUp()
  const store = openStore({ home, root })
  store.close()
  writeFileSync(damageMarkOf(store.file), '')
  expect((await stet(line.split(' '))).stderr).toContain('The damaged file is kept in')
})

describe('the key', () => {
  test('a wrong one is named as the cause, and is not printed', async () => {
    const { stet } = await setUp()
    const { status, stderr } = await stet(['run', 'go'], { ANTHROPIC_API_KEY: 'sk-ant-wrong' })
    expect([status, stderr]).toEqual([1, expect.stringMatching(/key/i)])
    expect(stderr).not.toContain('sk-ant-wrong')
  })

  test('does not reach a command or a hook', async () => {
    const { api, stet, home, read: text } = await setUp()
    const dump = (path: string) => `node -e "fs.writeFileSync('${path}', JSON.stringify(process.env))"`
    writeFiles(home, { 'settings.json': JSON.stringify({ hooks: { afterWrite: [{ command: dump('hook.json') }] } }) })
    api.reply(call('Write', { file_path: 'b.txt', content: 'b' }), call('Bash', { command: dump('command.json') }))
    await stet(['run', '--mode', 'acceptEdits', '--allow', 'Bash', 'go'], { ANTHROPIC_AUTH_TOKEN: api.key })
    for (const path of ['hook.json', 'command.json']) {
      expect(text(path)).toContain('STET_HOME')
      expect(text(path)).not.toContain(api.key)
    }
  })

  test.skipIf(isWindows)('is taken from a file only when nobody else can read it', async () => {
    const { api, stet, home } = await setUp()
    writeFiles(home, { 'api-key': `${api.key}\n` })
    const run = () => stet(['run', 'go'], { ANTHROPIC_API_KEY: undefined })
    chmodSync(join(home, 'api-key'), 0o644)
    expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('chmod 600') })
    chmodSync(join(home, 'api-key'), 0o600)
    expect(await run()).toMatchObject({ status: 0, stdout: 'Done.\n' })
  })
})
