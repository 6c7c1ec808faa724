import { describe, expect, test } from 'vitest'
import { toolsOf } from '../../../src/main/mcp/tool-list'
import { mcpToolName, ruleOnMcpTool } from '../../../src/main/permissions/mcp-rules'
import { startAgent } from '../../support/conversations'
import { PIXEL } from '../../support/mcp'
import { call, thinking } from '../../support/scripted-api'
import { httpDemo, startWith } from './helpers'

const start = async (options?) => startWith((await httpDemo()).setting, options)

describe('permission', () => {
  test('a tool asks with all of its arguments, and each answer reaches as far as it says', async () => {
    const agent = await start({ allow: [] })
    const message = 'long '.repeat(2000)
    const declined = agent.use('echo', { message })
    const { id, subject } = await agent.question()
    expect(subject).toMatchObject({
      server: 'demo',
      tool: 'echo',
      input: JSON.stringify({ message }),
      isInDraft: false,
    })
    await agent.permissions.answer(id, { kind: 'decline', reason: 'Not now' })
    expect(await declined).toMatchObject({ isError: true, text: expect.stringContaining('Not now') })

    const allowed = agent.use('echo', { message: 'one' })
    await agent.permissions.answer((await agent.question()).id, { kind: 'allow', scope: 'conversation' })
    expect((await allowed).text).toBe('Echo: one')
    expect((await agent.use('echo', { message: 'two' })).text).toBe('Echo: two')

    const other = agent.make('McpCall', { tool: 'mcp__demo__pick_one', arguments: { a: 1 } })
    await agent.permissions.answer((await agent.question()).id, { kind: 'allow', scope: 'project' })
    expect((await other).text).toBe('Picked a')
    expect(agent.settings.values.permissions.allow).toEqual(['mcp__demo__pick_one'])
  })

  test('a denied tool is not offered and does not run, by either road or after a question', async () => {
    const agent = await start({ allow: [] })
    agent.settings.values.permissions.deny.push('mcp__demo__echo')
    const denial = { isError: true, text: expect.stringContaining('The rule mcp__demo__echo denies') }
    expect(await agent.use('echo', { message: 'x' })).toMatchObject(denial)
    expect(await agent.make('McpCall', { tool: 'mcp__demo__echo', arguments: {} })).toMatchObject(denial)
    expect(agent.declared()).not.toContain('mcp__demo__echo')

    const waiting = agent.use('flood', { size: 1 })
    const { id } = await agent.question()
    agent.settings.values.permissions.deny.push('mcp__demo')
    await agent.permissions.answer(id, { kind: 'allow', scope: 'once' })
    expect((await waiting).text).toContain('The rule mcp__demo denies')
  })

  const long = 'a_very_long_name_'.repeat(5)
  test.each([
    ['mcp__git', 'git', 'log', true],
    ['mcp__git__*', 'git', 'log', true],
    ['mcp__git', 'github', 'log', false],
    ['mcp__git', 'git__hub', 'log', false],
    ['mcp__git__log', 'git', 'log_all', false],
    ['mcp__my_server__a_b', 'my.server', 'a/b', true],
    [`mcp__${long}x__${long}`, `${long}x`, long, true],
    ['Bash', 'Bash', 'Bash', false],
  ])('%s on %s, %s: %s', (rule, server, tool, isAllowed) => {
    expect(ruleOnMcpTool(mcpToolName(server, tool), { allow: [rule], deny: [] }).kind).toBe(isAllowed ? 'allow' : 'ask')
  })
})

describe('a result', () => {
  test('shows its images, and what the model cannot take becomes words', async () => {
    const agent = await start()
    const content = [
      { type: 'image', mimeType: 'image/jpeg', data: PIXEL },
      { type: 'image', mimeType: 'image/svg+xml', data: btoa('<svg/>') },
      { type: 'image', mimeType: 'image/png', data: PIXEL.slice(0, 40) },
      { type: 'resource', resource: { uri: 'note:1', text: 'A note' } },
      { type: 'resource', resource: { uri: 'note:2', mimeType: 'text/csv', blob: btoa('a,b') } },
      { type: 'text', text: '' },
    ]
    const { text } = await agent.use('send', { content })
    expect(text).toMatch(/6 bytes of image\/svg\+xml are left out[^]*cut short[^]*note:1:\nA note\nnote:2:\na,b/)
    expect(JSON.stringify(agent.api.requests.at(-1)!.body)).toContain(`"media_type":"image/png","data":"${PIXEL}"`)
    expect(await agent.itemsOf('tool')).toMatchObject([
      { images: [{ mediaType: 'image/png', data: PIXEL }], summary: { mcp: { server: 'demo', tool: 'send' } } },
    ])
  })

  test("is cut when it is huge, and is an error when it is the server's refusal", async () => {
    const agent = await start()
    expect((await agent.use('flood', { size: 100_000 })).text).toMatch(/^x{75000}\n\[25000 more characters are left/)
    expect(await agent.use('echo', { message: 5 })).toMatchObject({
      isError: true,
      text: expect.stringContaining('message'),
    })
    expect((await agent.use('unheard')).text).toContain('No MCP server offers mcp__demo__unheard')
  })
})

describe('the tools that were sent', () => {
  test('stay as they are when the list changes, and the change is told once', async () => {
    const agent = await start()
    agent.api.reply(thinking('Bound to the tools'), call('mcp__demo__change', {}))
    await agent.turn()
    const { body, told } = agent.api.requests[0]
    expect(told).toContain('Echo before you write.')
    await expect.poll(() => agent.server().offer!.tools.at(-1)!.ownName).toBe('late')

    expect((await agent.make('McpCall', { tool: 'mcp__demo__late', arguments: { word: 'yes' } })).text).toBe(
      'Late: yes',
    )
    expect((await agent.use('echo', { message: 'x' })).isError).toBe(true)
    const all = agent.api.requests.map((request) => request.told).join('\n')
    expect(all.match(/mcp__demo__late: The late tool.\nSchema: /g)).toHaveLength(1)
    expect(all.match(/gone:\n- mcp__demo__echo/g)).toHaveLength(1)
    for (const request of agent.api.requests) expect(request.body.tools).toEqual(body.tools)

    await agent.conversations.compact(agent.id).then(agent.idle)
    await agent.turn()
    expect(agent.declared()).toContain('mcp__demo__late')
    expect(agent.declared()).not.toContain('mcp__demo__echo')
  })

  test('leave out a schema that the API would refuse, which is told in words instead', async () => {
    const agent = await start()
    const { text } = await agent.make('McpCall', { tool: 'mcp__demo__pick_one' })
    expect(text).toMatch(/not called[^]*"anyOf"/)
    expect(agent.declared()).not.toContain('mcp__demo__pick_one')
    expect(agent.api.requests[0].told).toContain('"anyOf"')
  })

  test('name no MCP tool without a server, and the person is told once what to do about one that comes later', async () => {
    const agent = await startAgent()
    await agent.turn()
    expect(JSON.stringify(agent.api.requests[0].body.tools)).not.toMatch(/mcp/i)
    agent.settings.values.mcpServers = { demo: (await httpDemo()).setting }
    await agent.mcp.whenStarted(60_000)
    await agent.turn()
    await agent.turn()
    expect(await agent.itemsOf('status')).toMatchObject([{ text: expect.stringContaining('compact it') }])
  })

  test.each([
    [{ $schema: 'http://json-schema.org/draft-07/schema#' }, true],
    [{ properties: { a: { anyOf: [{ type: 'string' }, { type: 'null' }] } } }, true],
    [{ oneOf: [{}] }, false],
    [{ properties: { 'filter[name]': {} } }, false],
    [{ properties: { a: { type: 'text' } } }, false],
    [{ properties: { a: { required: true } } }, false],
    [{ properties: { a: { items: [{}] } } }, false],
    [{ description: '\ud800' }, false],
  ])('may hold the schema %j: %s', (schema, isDeclarable) => {
    expect(toolsOf('s', [{ name: 't', inputSchema: { type: 'object', ...schema } }])).toMatchObject([{ isDeclarable }])
  })

  test('leave out one that runs only as a task', () => {
    const execution = { taskSupport: 'required' } as const
    expect(toolsOf('s', [{ name: 't', inputSchema: { type: 'object' }, execution }])).toEqual([])
  })

  test('have names that are valid and differ', () => {
    const listed = ['a.b', 'a_b', 'a b', 'a_b', 'é', 'x'.repeat(99), `${'x'.repeat(99)}y`]
    const tools = toolsOf(
      'Мой сервер',
      listed.map((name) => ({ name, inputSchema: { type: 'object' } })),
    )
    expect(new Set(tools.map(({ name }) => name)).size).toBe(6)
    for (const { name } of tools) expect(name).toMatch(/^mcp__[\w-]{1,59}$/)
    expect(tools[1].name).toMatch(/__a_b$/)
  })
})

test('in plan mode a tool asks although a rule allows it', async () => {
  const agent = await start()
  await agent.conversations.configure(agent.id, { isPlanning: true })
  const result = agent.use('echo', { message: 'a' })
  await agent.answer({ kind: 'decline' })
  expect((await result).text).toContain('declined')
})
