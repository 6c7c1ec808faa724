import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { denyMatcher } from '../../../src/main/permissions/path-rules'
import { openProjectSettings } from '../../../src/main/permissions/project-settings'
import { ruleProblemsIn } from '../../../src/main/permissions/rule-problems'
import { RULED_TOOLS, ruleDenyingCall, ruleOnHost } from '../../../src/main/permissions/rules'
import { openUserSettings } from '../../../src/main/settings/user-settings'
import { startAgent } from '../../support/conversations'
import { failOnReport, fixedSettings, scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'

test('rules know every tool that the model is offered, and only fields that it has', async () => {
  const s = await startAgent()
  await s.turn()
  const { tools } = s.api.requests[0].body
  expect(Object.keys(RULED_TOOLS).sort()).toEqual(tools.map(({ name }) => name).sort())
  for (const { name, input_schema } of tools)
    expect(Object.keys(input_schema.properties)).toEqual(expect.arrayContaining(RULED_TOOLS[name].fields))
})

test.each([
  ['deny', 'Bsh(cp *)', 'The nearest is Bash'],
  ['deny', 'Read( a/** )', 'blanks'],
  ['deny', 'rm -rf', "Write a tool's name"],
  ['deny', 'Read($HOME/a)', 'Variables'],
  ['deny', 'Edit(*.{js,ts})', 'no {a,b}'],
  ['deny', 'Bash(command:rm *)', 'Bash(rm *)'],
  ['deny', 'WebFetch(https://example.com)', 'domain:'],
  ['allow', 'Bash(npm test * | tail)', 'one plain command'],
  ['allow', 'Bash(run_in_background:true)', 'Only a deny rule'],
  ['allow', 'mcp__*', 'one MCP server'],
])('the %s rule %s is pointed out', (list, rule, problem) => {
  expect(ruleProblemsIn({ permissions: { [list]: [rule] } })).toEqual([
    { list, rule, problem: expect.stringContaining(problem) },
  ])
})

test('sound rules are not pointed out', () => {
  const allow = ['Bash(npm test:*)', 'Read(~/notes/**)', 'Edit(/src/**)', 'mcp__a__*', 'WebFetch(domain:*.a.com)']
  const deny = ['Bash(cat * | sh)', 'Read(//etc/**)', 'Task', 'mcp__*', '*', 'Agent(isolation:draft)']
  expect(ruleProblemsIn({ permissions: { allow, deny } })).toEqual([])
})

test.each([
  ['Delete', ['Delete']],
  ['Grep', ['Grep']],
  ['Edit', ['Write', 'Delete']],
  ['Read', ['Read', 'Grep', 'Write', 'Delete']],
])('the deny rule %s refuses %j', (rule, refused) => {
  const settings = fixedSettings({ permissions: { allow: [], deny: [rule] } }).current()
  const tools = ['Read', 'Grep', 'Write', 'Delete']
  expect(tools.filter((tool) => denyMatcher(settings, RULED_TOOLS[tool].subject, tool)('a.txt'))).toEqual(refused)
})

test('a deny rule can name a field of the input', () => {
  const permissions = { allow: [], deny: ['Bash(run_in_background:true)'] }
  const ruleOn = (input) => ruleDenyingCall({ tool: 'Bash', input }, permissions)
  expect(ruleOn({ command: 'a', run_in_background: true })).toBe(permissions.deny[0])
  expect(ruleOn({ command: 'a' })).toBeUndefined()
})

test.each([
  ['a.test', 'allow'],
  ['A.test.', 'allow'],
  ['x.a.test', 'ask'],
  ['x.y.b.test', 'allow'],
  ['b.test', 'ask'],
  ['no.b.test', 'deny'],
])('the host %s gets %s', (host, kind) => {
  const allow = ['WebFetch(domain:a.test)', 'WebFetch(domain:*.b.test)']
  expect(ruleOnHost(host, { allow, deny: ['WebFetch(domain:no.b.test)'] }).kind).toBe(kind)
})

function openProjects(user: object) {
  const { root, home } = scratch({ '.stet/settings.json': '{ "permissions": { "allow": ["Bash(make)"] } }' })
  writeFiles(home, { 'settings.json': JSON.stringify(user) })
  const open = (folder) =>
    openProjectSettings({ home, root: folder, user: openUserSettings(home), programs: () => [], report: failOnReport })
  return { here: open(root), elsewhere: open(scratch().root) }
}

test('a stored rule that can never match is named, and the others hold', () => {
  const { here } = openProjects({ permissions: { deny: ['rm -rf', 'Read(keys)'] } })
  expect(here.problem()).toBeUndefined()
  expect(here.view().ruleProblems.user).toMatchObject([{ rule: 'rm -rf' }])
  expect(denyMatcher(here.current(), 'read')('keys')).toBe('Read(keys)')
})

test('a rule for this project holds nowhere else, and changes neither its files nor its trust', async () => {
  const { here, elsewhere } = openProjects({})
  const before = readFileSync(here.projectSource.path, 'utf8')
  here.answerTrust(here.view().trust.fingerprint, true)
  await here.saveAllowRule('Bash(just)', 'project')
  expect(here.current().permissions.allow).toEqual(['Bash(make)', 'Bash(just)'])
  expect(elsewhere.current().permissions.allow).toEqual([])
  expect(readFileSync(here.projectSource.path, 'utf8')).toBe(before)
})
