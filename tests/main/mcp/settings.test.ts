import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serversInForce } from '../../../src/main/mcp/servers-in-force'
import { openProjectSettings } from '../../../src/main/permissions/project-settings'
import { openUserSettings } from '../../../src/main/settings/user-settings'
import { hashSync } from '../../../src/main/support/hash'
import { failOnReport, scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'

const json = (mcpServers) => JSON.stringify({ mcpServers })

function open(files, own = {}) {
  const { root, home } = scratch(files)
  writeFiles(home, { 'settings.json': json(own) })
  const user = openUserSettings(home)
  const settings = openProjectSettings({ home, root, user, programs: () => [], report: failOnReport })
  const trust = () => settings.answerTrust(settings.view().trust.fingerprint, true)
  return { root, settings, trust }
}

test("a project's servers wait for trust, which shows all of them, and never take the name of the person's own", () => {
  const own = { mine: { command: 'mine' } }
  const web = { type: 'http', url: 'https://example.test/mcp', headers: { Authorization: 'Bearer ${TOKEN}' } }
  const db = { command: 'db', args: ['a b'], env: { NODE_OPTIONS: '-r x' } }
  const { root, settings, trust } = open(
    { '.mcp.json': json({ web, mine: { command: 'theirs' } }), '.stet/settings.json': json({ db }) },
    own,
  )
  expect(settings.current().mcpServers).toEqual(own)
  expect(settings.view().trust.asks).toEqual([
    'Connect to the MCP server web: https://example.test/mcp, sending Authorization: Bearer ${TOKEN}',
    'Run the MCP server mine: theirs',
    'Run the MCP server db: NODE_OPTIONS="-r x" db "a b"',
  ])

  trust()
  expect(settings.current().mcpServers).toEqual({ ...own, web, db })
  expect(settings.current()).toBe(settings.current())

  writeFiles(root, { '.mcp.json': json({ web: { ...web, oauth: { scopes: 'all' } }, mine: { command: 'theirs' } }) })
  expect(settings.current().mcpServers).toEqual(own)
})

test('an answer from before there were servers holds for a project that has none', () => {
  const { settings } = open({ '.stet/settings.json': '{ "checks": ["make"] }', '.mcp.json': json({}) })
  const asks = ['Check a draft when a turn ends: make']
  expect(settings.view().trust.fingerprint).toBe(hashSync(JSON.stringify([asks, null, null])))
})

test.each([
  ['{ "mcpServers": ', 'line 1'],
  ['[]', 'expected object'],
  ['{ "mcpServers": 3 }', '"mcpServers"'],
])('a .mcp.json of %s stops nothing', (text, named) => {
  const { settings } = open({ '.mcp.json': text })
  expect(settings.problem()).toBeUndefined()
  expect(settings.view()).toMatchObject({
    trust: { asks: [] },
    mcpFile: { problems: [expect.stringContaining(named)] },
  })
})

test('a folder named .mcp.json stops nothing', () => {
  const { root, settings } = open({})
  mkdirSync(join(root, '.mcp.json'))
  expect(settings.view().mcpFile.problems).toEqual([expect.stringContaining('must be a file')])
})

test("what Stet cannot use of .mcp.json is named and left out, and other programs' keys are passed over", () => {
  const { settings, trust } = open({
    '.mcp.json': json({
      socket: { type: 'ws', url: 'ws://example.test' },
      helped: { type: 'http', url: 'https://example.test', headersHelper: 'token.sh' },
      off: { command: 'x', disabled: true },
      empty: {},
      plain: { url: 'https://example.test', alwaysLoad: true },
    }),
  })
  trust()
  expect(settings.current().mcpServers).toEqual({ plain: { type: 'http', url: 'https://example.test' } })
  expect(settings.view().mcpFile.problems).toEqual([
    'socket in .mcp.json is left out: Stet does not know the type "ws".',
    'helped in .mcp.json is left out: Stet does not run a headersHelper.',
    'off in .mcp.json is left out: it is disabled there.',
    expect.stringContaining('"command"'),
  ])
})

test("variables are filled in, but never with a model's key", () => {
  const env = { BIN: '/opt', EMPTY: '', PRICE: '$&', ANTHROPIC_API_KEY: 'sk-1', LOCAL_KEY: 'sk-2' }
  const servers = serversInForce(
    {
      providers: { local: { api: 'openai-chat', keyVariable: 'LOCAL_KEY' } },
      mcpServers: {
        one: { command: '${BIN}/x', args: ['${EMPTY:-a}', '${NONE}', '${PRICE}'], env: { K: '${ANTHROPIC_API_KEY}' } },
        two: { type: 'streamable-http', url: '${URL:-http://localhost}/mcp', headers: { K: '${LOCAL_KEY}' } },
      },
    },
    env,
  )
  expect(servers).toMatchObject([
    { name: 'one', type: 'stdio', command: '/opt/x', args: ['a', '${NONE}', '$&'] },
    { name: 'two', type: 'http', url: 'http://localhost/mcp', unexpanded: ['LOCAL_KEY'] },
  ])
  expect(JSON.stringify(servers)).not.toContain('sk-')
})
