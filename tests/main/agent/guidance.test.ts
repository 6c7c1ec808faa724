import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bash, edit, read, startAgent, write } from '../../support/conversations'
import { writeFiles } from '../../support/scratch'
import { call } from '../../support/scripted-api'

const skill = (fields: string, body = 'The steps.') => `---\n${fields}\n---\n${body}\n`
const load = (name: string) => call('Skill', { skill: name })
const isPosix = process.platform !== 'win32'

test('instructions come with the first prompt, nested ones when their folder is touched, and each once', async () => {
  const s = await startAgent({
    'AGENTS.md': 'Root rule.',
    'CLAUDE.md': 'Root rule.',
    'lib/CLAUDE.md': '\ufeffLib rule.\r\n',
    'lib/deep/AGENTS.md': 'Deep rule.',
    'lib/deep/a.txt': 'a',
    'web/AGENTS.md': 'Web rule.',
  })
  writeFiles(s.home, { 'AGENTS.md': 'Own rule.' })
  s.api.reply(read('lib/deep/a.txt'))
  s.api.reply(read('lib/deep/a.txt'), edit('AGENTS.md', 'Root', 'No'))
  await s.turn()
  const rules = () => s.api.requests.map(({ told }) => told.match(/\w+ rule\./g))
  expect(rules()).toEqual([['Own rule.', 'Root rule.'], ['Lib rule.', 'Deep rule.'], null])
  expect(s.api.requests[2].results[1].isError).toBe(true)

  s.put({ 'lib/CLAUDE.md': 'New rule.' })
  await (await s.restart()).chat(s.id).turn()
  expect(rules().at(-1)).toEqual(['New rule.'])
})

test.skipIf(!isPosix)('a link cannot bring in a denied or an outside file', async () => {
  const s = await startAgent({ '.env': 'hunter2' })
  writeFiles(s.home, { outside: 'hunter2' })
  symlinkSync('.env', join(s.root, 'AGENTS.md'))
  symlinkSync(join(s.home, 'outside'), join(s.root, 'CLAUDE.md'))
  await s.turn('Go')
  expect(s.told()).toBe('Go')
})

test("instructions are found in Claude Code's and Codex's places, and in the folders above", async () => {
  const s = await startAgent({
    '../CLAUDE.md': 'Parent rule.',
    'AGENTS.md': 'Overridden rule.',
    'AGENTS.override.md': 'Override rule.',
    '.claude/CLAUDE.md': 'Hidden rule.',
    'CLAUDE.local.md': 'Local rule.',
    '.claude/rules/style/all.md': 'Style rule.',
    '.claude/rules/sql.md': skill('paths: "*.sql"', 'Sql rule.'),
    'a.sql': '',
  })
  writeFiles(s.home, { 'claude/CLAUDE.md': 'Claude rule.', 'codex/AGENTS.md': 'Codex rule.' })
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(s.home, 'claude')).stubEnv('CODEX_HOME', join(s.home, 'codex'))
  onTestFinished(() => void vi.unstubAllEnvs())
  s.api.reply(read('a.sql'))
  await s.turn()
  expect(s.api.requests.map(({ told }) => told.match(/\w+(?= rule\.)/g))).toEqual([
    ['Codex', 'Claude', 'Parent', 'Override', 'Hidden', 'Local', 'Style'],
    ['Sql'],
  ])
})

test.each([true, false])(
  'imports are followed, but past no deny rule, and outside only with trust: %s',
  async (isTrusted) => {
    const s = await startAgent(
      {
        'CLAUDE.md': 'See @docs/a.md, @keys.md and @../outside.md. Not `@docs/code.md`, nor @types/node.',
        'docs/a.md': 'First rule. @b.md',
        'docs/b.md': 'Second rule. @a.md',
        'docs/code.md': 'Code rule.',
        'keys.md': 'Denied rule.',
        '../outside.md': 'Outside rule.',
      },
      { permissions: { allow: [], deny: ['Read(keys.md)'] } },
    )
    s.settings.isTrusted = () => isTrusted
    await s.turn()
    expect(s.told().match(/\w+(?= rule\.)/g)).toEqual(['First', 'Second', ...(isTrusted ? ['Outside'] : [])])
    expect(s.told()).toContain('keys.md was not loaded')
  },
)

test('skills are listed, loaded by name, and found beside the files that are touched', async () => {
  const s = await startAgent({
    '.stet/skills/release/SKILL.md': skill('description: >\n  Cut a\n  release', 'Tag it.').replaceAll('\n', '\r\n'),
    '.claude/skills/folder/SKILL.md': skill('name: deploy\nargument-hint: [a] [b]\ndescription: Ship it'),
    '.claude/skills/manual/SKILL.md': skill('disable-model-invocation: true'),
    '.claude/skills/broken/SKILL.md': skill('name: [oops,\n  more'),
    'web/.claude/skills/styles/SKILL.md': 'How to style.',
    'web/a.css': '',
  })
  s.api.reply(load('release'), load('styles'))
  s.api.reply(read('web/a.css'))
  await s.turn()
  const [first, second, third] = s.api.requests
  expect(first.told.match(/^- .*/gm)).toEqual(['- release: Cut a release', '- deploy: Ship it'])
  expect(second.results).toMatchObject([
    { text: expect.stringMatching(/\.stet\/skills\/release[^]*Tag it\.$/) },
    { isError: true, text: expect.stringContaining('release, deploy') },
  ])
  expect(third.told.match(/^- .*/gm)).toEqual(['- styles: How to style.'])
  expect(await s.itemsOf('status')).toMatchObject([
    { text: expect.stringMatching(/broken\/SKILL\.md was not loaded.*YAML/) },
  ])

  const next = await s.restart()
  next.settings.values.permissions.deny.push('Skill(deploy)')
  s.api.reply(load('styles'), load('deploy'))
  await next.chat(s.id).turn()
  expect(s.api.requests.at(-1)!.results.map(({ isError }) => isError)).toEqual([false, true])
})

test('a skill that is tied to paths is switched on by a matching file', async () => {
  const s = await startAgent({
    '.stet/skills/sql/SKILL.md': skill('description: Migrations\npaths: ["db/**/*.sql"]'),
    '.stet/skills/ui/SKILL.md': skill('description: Components\npaths: "*.{tsx,jsx}, *.vue"'),
    'db/notes.txt': '',
  })
  s.api.reply(read('db/notes.txt'), load('sql'))
  s.api.reply(write('db/v1/up.sql', 'x'))
  s.api.reply(write('src/a.jsx', 'x'), load('sql'))
  await s.turn()
  expect(s.api.requests.map(({ told }) => told.match(/Migrations|Components/g))).toEqual([
    null,
    null,
    ['Migrations'],
    ['Components'],
  ])
  expect([1, 3].map((index) => s.api.requests[index].results[1].isError)).toEqual([true, false])
})

test.skipIf(!isPosix)('a skill is listed as soon as a tool or a command has written it', async () => {
  const s = await startAgent()
  s.api.reply(write('.claude/skills/one/SKILL.md', skill('description: By tool')))
  s.api.reply(bash('mkdir -p .stet/skills/two && echo By command > .stet/skills/two/SKILL.md'))
  await s.turn()
  expect(s.api.requests[1].told).toContain('- one: By tool')
  expect(s.api.requests[2].told).toContain('- two: By command')
})
