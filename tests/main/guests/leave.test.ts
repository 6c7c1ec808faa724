import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'
import { isLinux, isWindows } from '../../support/system'
import { allowing, startGuest } from './helpers'

test("its commands and edits go by Stet's rules, and never get its own 'always'", async () => {
  const rules = allowing(['Bash(echo *)', 'mcp__docs'], ['Bash(rm *)', 'Edit(locked.txt)', 'mcp__docs__drop'])
  const s = await startGuest({ files: { 'a.txt': 'one\n', 'locked.txt': 'kept\n' }, settings: rules })
  const turn = s.work(
    { run: 'echo allowed' },
    { run: 'rm a.txt' },
    { write: 'locked.txt', text: 'lost\n' },
    { call: { title: 'Find', name: 'mcp__docs__find' } },
    { call: { title: 'Drop', name: 'mcp__docs__drop' } },
    { run: 'touch asked' },
    { run: 'touch declined' },
    { run: 'rm locked.txt', asks: false },
    { write: 'after.txt', text: 'safe\n', asks: false },
  )
  expect(await s.answer({ kind: 'allow', scope: 'once' })).toMatchObject({
    command: 'touch asked',
    place: isWindows ? 'draft' : 'guest',
  })
  await s.answer({ kind: 'decline', reason: 'Use the other name' })
  await turn

  expect(s.guest.got('answer')).toEqual(['yes', 'no', 'no', 'yes', 'no', 'yes', 'no'])
  expect(await s.paths()).toEqual(['after.txt', 'asked'])
  expect((await s.itemsOf('tool'))[1]).toMatchObject({ status: 'error', text: expect.stringContaining('Bash(rm *)') })
  expect(s.guest.told()).toMatch(/touch declined\n.*Reason: Use the other name/)
  expect(await s.said()).toEqual([
    'scripted ran “rm locked.txt” without asking, so the rule Bash(rm *) could not stop it.',
    'These changes were taken back: locked.txt: the rule Edit(locked.txt) denies it',
  ])
})

test('what no rule covers is put to the person with its own answers, and so is a form', async () => {
  const s = await startGuest()
  const properties = {
    fruit: { type: 'string', oneOf: [{ const: 'k', title: 'Kumquat' }] },
    count: { type: 'integer' },
  }
  const turn = s.work(
    { call: { title: 'Fetch a page', kind: 'fetch', rawInput: { page: 'home' } } },
    { write: join(s.guest.folder, 'own.txt'), text: 'x' },
    { form: 'Which?', properties },
    { form: 'Unusual', properties: { colour: { type: '_colour' } } },
  )
  expect(await s.answer({ kind: 'choose', id: 'always' })).toMatchObject({
    ...{ kind: 'guest-call', title: 'Fetch a page', detail: '{\n  "page": "home"\n}' },
    answers: [{ allows: true }, { allows: true }, { label: 'No', allows: false }],
  })
  expect(await s.answer({ kind: 'decline' })).toMatchObject({ detail: join(s.guest.folder, 'own.txt') })
  expect(await s.answer({ kind: 'fill', values: { fruit: 'k' } })).toMatchObject({
    fields: [{ type: 'one', choices: [{ value: 'k', label: 'Kumquat' }] }, { type: 'number' }],
  })
  await turn
  const filled = { action: 'accept', content: { fruit: 'k' } }
  expect(s.guest.got('answer')).toEqual(['always', 'no', filled, { action: 'decline' }])
  expect((await s.itemsOf('tool')).map(({ status }) => status)).toEqual(['done', 'error', 'done'])
})

test.runIf(isLinux)(
  "it has the network and its own folders, and not STET_HOME, Stet's key or other sign-ins",
  async () => {
    const server = createServer((_, response) => response.end('reached'))
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void server.close())
    const home = scratch().root
    writeFiles(home, { '.codex/auth.json': 'own sign-in', '.claude/.credentials.json': 'other sign-in' })
    vi.stubEnv('HOME', home)
    vi.stubEnv('ANTHROPIC_API_KEY', 'key of Stet')
    const s = await startGuest({ files: { '.gitignore': 'deps\n', 'deps/old': '' }, settings: allowing(['Bash']) })
    s.guest.setting.writable.push('~/.codex')
    writeFiles(s.home, { 'api-key': 'saved key' })
    const get = `fetch('http://127.0.0.1:${(server.address() as AddressInfo).port}').then(r => r.text()).then(console.log)`
    const request = `${process.execPath} -e "${get}"`
    await s.work(
      { run: request },
      {
        run: `cat ~/.codex/auth.json ~/.claude/.credentials.json ${s.home}/api-key 2>/dev/null; echo $ANTHROPIC_API_KEY`,
      },
      { run: 'echo real > ~/.codex/state; touch ~/elsewhere' },
      { run: 'touch deps/new' },
      { write: 'deps/own', text: '' },
      { run: 'true' },
    )
    expect(await s.itemsOf('tool')).toMatchObject([
      { text: 'reached\n' },
      { text: 'own sign-in\n' },
      { ending: 1, walls: [{ kind: 'write', target: join(home, 'elsewhere') }] },
      { lentWrites: ['deps'] },
      { name: 'Edit' },
      { lentWrites: [] },
    ])
    expect(readFileSync(join(home, '.codex/state'), 'utf8')).toBe('real\n')
    expect(existsSync(join(s.root, 'deps/new'))).toBe(false)
    expect((await s.drafts.status(s.draft().id)).lent).toEqual([{ folder: 'deps', commands: ['touch deps/new'] }])
    // None of that is opened for anything else in the draft.
    expect((await s.drafts.check(s.draft().id, `${request} || cat ~/.codex/auth.json`)).ending).toBe(1)
  },
)

// On Windows, `pwd` spells a path in Git Bash's way.
test.skipIf(isWindows).for(isLinux ? ['own-path', 'none'] : ['none'])(
  "with the sandbox %s, the person sees the project's paths",
  async (sandbox) => {
    const files = { 'a.txt': 'one\n', '.gitignore': 'deps\n', 'deps/old': '' }
    const s = await startGuest({ files, settings: allowing(['Bash']), sandbox })
    const turn = s.work({ write: 'a.txt', text: 'two\n' }, { run: 'pwd' }, { write: 'deps/old', text: 'real' })
    // With no sandbox, a write in a lent folder would reach the project.
    if (sandbox === 'none') expect(await s.answer({ kind: 'decline' })).toMatchObject({ kind: 'guest-call' })
    await turn
    expect(s.guest.got('session/new')[0].cwd).toContain(s.home)
    expect((await s.itemsOf('tool')).slice(0, 2)).toMatchObject([
      { summary: { path: 'a.txt' } },
      { text: `${s.root}\n`, ranIn: sandbox === 'none' ? 'draft' : 'guest' },
    ])
    expect([await s.paths(), s.text('a.txt'), s.text('deps/old')]).toEqual([['a.txt'], 'one\n', ''])
  },
)
