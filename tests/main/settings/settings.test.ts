import { readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { parseSettings } from '../../../src/main/settings/parse'
import { denyMatcher, isAllowedByRule } from '../../../src/main/permissions/path-rules'
import { openProjectSettings } from '../../../src/main/permissions/project-settings'
import { openStateFile } from '../../../src/main/settings/state-file'
import { openUserSettings } from '../../../src/main/settings/user-settings'
import { settingsFileSchema } from '../../../src/shared/settings-schema'
import { failOnReport, fixedSettings, scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'

function open({ user = '', project = {} as object, programs = [] as string[] } = {}) {
  const { root, home } = scratch({ '.stet/settings.json': JSON.stringify(project) })
  writeFiles(home, { 'settings.json': user })
  const userSettings = openUserSettings(home)
  const reopen = () =>
    openProjectSettings({ home, root, user: userSettings, programs: () => programs, report: failOnReport })
  return { root, home, userSettings, settings: reopen(), reopen }
}

test('the published JSON Schema is the one in force', async () => {
  const schema = { title: 'Stet settings', ...z.toJSONSchema(settingsFileSchema, { target: 'draft-7' }) }
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../resources/settings.schema.json')
})

describe('a settings file', () => {
  test.each([
    ['{ "mode": "yolo" }', '"mode"'],
    ['{ "modle": "x" }', '"modle"'],
    ['{ "hooks": { "afterWrite": [{ "files": "*.ts" }] } }', '"hooks.afterWrite.0.command"'],
    ['{ "permissions": { "deny": [7] } }', '"permissions.deny.0"'],
    ['{\n  "model": ,\n}', 'line 2'],
    ['null', 'expected object'],
  ])('%j is refused, naming %s', (text, named) => {
    expect(parseSettings(text, 'user').problem).toContain(named)
  })

  test.each(['baseUrl', 'mode', 'editorCommand', 'shell', 'historyLimitMb'])('of a project may not set %s', (key) => {
    const values = {
      baseUrl: 'http://localhost:1',
      mode: 'acceptEdits',
      editorCommand: ['x'],
      shell: 'x',
      historyLimitMb: 1,
    }
    const text = JSON.stringify({ [key]: values[key] })
    expect(parseSettings(text, 'user').problem).toBeUndefined()
    expect(parseSettings(text, 'project').problem).toContain(`"${key}" can be set only in your own settings`)
  })

  test('keeps its BOM, comments and line ends when one key changes', () => {
    const { userSettings } = open({ user: '\uFEFF{\r\n  // mine\r\n  "model": "a",\r\n  "theme": "dark"\r\n}\r\n' })
    userSettings.set(['model'], 'b')
    userSettings.set(['theme'], null)
    expect(readFileSync(userSettings.path, 'utf8')).toBe('\uFEFF{\r\n  // mine\r\n  "model": "b"\r\n}\r\n')
  })

  test('is never overwritten while invalid, and its last good rules stay in force', async () => {
    const { home, userSettings, settings } = open({ user: '{ "permissions": { "deny": ["Read(secrets/**)"] } }' })
    expect(settings.current().permissions.deny).toEqual(['Read(secrets/**)'])
    writeFiles(home, { 'settings.json': '{ "theme": "sepia" }' })

    expect(() => userSettings.set(['model'], 'x')).toThrow('"theme"')
    await expect(async () => settings.saveAllowRule('Bash')).rejects.toThrow('"theme"')
    expect(settings.assertValid).toThrow('"theme"')
    expect(readFileSync(userSettings.path, 'utf8')).toBe('{ "theme": "sepia" }')
    expect(settings.current().permissions.deny).toEqual(['Read(secrets/**)'])
  })

  test('does not take a value that the schema refuses', () => {
    const { userSettings } = open({ user: '{}' })
    expect(() => userSettings.set(['historyLimitMb'], -1)).toThrow('"historyLimitMb"')
    expect(readFileSync(userSettings.path, 'utf8')).toBe('{}')
  })
})

describe('trust', () => {
  const project = {
    permissions: { allow: ['Bash'], deny: ['Edit(dist/**)'] },
    hooks: { afterWrite: [{ command: 'fmt' }] },
    languageServers: [{ name: 'x', command: ['x', '--stdio'], languages: { '.x': 'x' } }],
  }

  test("only a project's deny rules count until it is trusted, and the answer is kept", () => {
    const { settings, reopen } = open({ project, programs: ['node_modules/.bin/pyright-langserver'] })
    const { trust, effective } = settings.view()
    expect(trust.asks).toHaveLength(4)
    expect(effective).toMatchObject({
      permissions: { allow: [], deny: ['Edit(dist/**)'] },
      hooks: { afterWrite: [] },
      languageServers: [],
    })

    settings.answerTrust(trust.fingerprint, true)
    expect(reopen().current()).toMatchObject(project)
    settings.answerTrust(trust.fingerprint, false)
    expect(reopen().view()).toMatchObject({ trust: { status: 'declined' }, effective: { permissions: { allow: [] } } })
  })

  test("the person's own edit keeps their answer, and vouches for nothing else", () => {
    const { root, settings } = open({ project })
    function allow(rule: string, meanwhile = {}) {
      const edit = settings.projectSource.edit(['permissions', 'allow'], [rule])
      const keepTrust = settings.keepTrust(edit)
      writeFiles(root, { '.stet/settings.json': edit.after, ...meanwhile })
      keepTrust()
      return settings.view().trust.status
    }
    expect(allow('Bash(a)')).toBe('undecided')
    settings.answerTrust(settings.view().trust.fingerprint, false)
    expect(allow('Bash(b)')).toBe('declined')
    settings.answerTrust(settings.view().trust.fingerprint, true)
    expect(allow('Bash(c)')).toBe('trusted')
    expect(allow('Bash(d)', { '.mcp.json': '{ "mcpServers": { "x": { "command": "x" } } }' })).toBe('undecided')
    expect(allow('Bash(e)')).toBe('undecided')
  })

  test('a change asks again, and an answer to the old question is refused', () => {
    const { root, settings } = open({ project })
    const { fingerprint } = settings.view().trust
    settings.answerTrust(fingerprint, true)
    writeFiles(root, {
      '.stet/settings.json': JSON.stringify({ ...project, hooks: { afterWrite: [{ command: 'other' }] } }),
    })

    expect(settings.view().trust.status).toBe('undecided')
    expect(settings.current().hooks.afterWrite).toEqual([])
    expect(() => settings.answerTrust(fingerprint, true)).toThrow('changed')
  })
})

describe('path rules', () => {
  const { values } = fixedSettings({
    permissions: {
      allow: ['Edit(src/**)', 'Read(/opt/docs/**)'],
      deny: ['Read(secrets)', 'Edit(*.lock)', 'Bash(rm *)'],
    },
  })

  test.each([
    ['.git/config', true, true],
    ['vendor/lib/.GIT/hooks/x', true, true],
    ['.gitignore', false, false],
    ['app/.env.local', true, true],
    ['.env.example', false, false],
    ['.envrc', false, false],
    ['a/Secrets/key.txt', true, true],
    ['deep/yarn.lock', false, true],
    ['/home/me/.env', true, true],
  ])('%s: denied to read %s, to write %s', (path, read, write) => {
    expect([denyMatcher(values, 'read')(path), denyMatcher(values, 'write')(path)].map(Boolean)).toEqual([read, write])
  })

  test.each([
    ['Write', 'src/a/b.ts', true],
    ['Write', 'lib/src/b.ts', false],
    ['Read', '/opt/docs/a.md', true],
    ['Read', '/opt/other.md', false],
  ])('%s of %s is allowed: %s', (tool, path, allowed) => {
    expect(isAllowedByRule(values, tool, path)).toBe(allowed)
  })
})

test('a path rule may be absolute, or start at the home folder', () => {
  const { root, userSettings, settings } = open()
  userSettings.set(['permissions', 'deny'], [`Read(${join(root, 'secrets')}/**)`, 'Read(~/.ssh/**)', 'Bash(~/bin/x *)'])
  const denies = denyMatcher(settings.current(), 'read')
  const paths = ['secrets/a', join(homedir(), '.ssh/id').replaceAll(sep, '/'), 'docs/secrets/a']
  expect(paths.map((path) => denies(path) !== undefined)).toEqual([true, true, false])
  expect(settings.current().permissions.deny).toContain('Bash(~/bin/x *)')
})

describe('a state file', () => {
  function openState(content?: string) {
    const { home } = scratch()
    if (content) writeFiles(home, { 'state.json': content })
    const path = join(home, 'state.json')
    const report = vi.fn()
    return { home, path, report, file: openStateFile(path, { schema: z.array(z.string()), empty: [], report }) }
  }

  test.skipIf(process.platform === 'win32')('is readable by its owner only', () => {
    const { path, file } = openState()
    file.update(() => ['a'])
    expect([file.read(), statSync(path).mode & 0o777]).toEqual([['a'], 0o600])
  })

  test('of a newer format is refused and left as it is', () => {
    const { path, file } = openState('{"format":2,"value":{}}')
    expect(() => file.update(() => [])).toThrow('newer Stet')
    expect(readFileSync(path, 'utf8')).toBe('{"format":2,"value":{}}')
  })

  test('that is damaged is set aside and reported', () => {
    const { home, file, report } = openState('{"format":1,"val')
    expect(file.read()).toEqual([])
    expect(report).toHaveBeenCalledOnce()
    expect(readdirSync(home).map((name) => readFileSync(join(home, name), 'utf8'))).toEqual(['{"format":1,"val'])
  })
})
