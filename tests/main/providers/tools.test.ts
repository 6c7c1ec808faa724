import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import type { ToolSpec } from '../../../src/main/providers/model'
import { portableSchema } from '../../../src/main/providers/portable-schema'
import { functionsFault } from '../../support/providers/dialect'
import { OTHER_APIS } from '../../support/providers/scripted-provider'
import { call, startScriptedApi } from '../../support/scripted-api'
import { answered, connect, providerAt, user } from './helpers'

const ODD_NAME = `mcp__a server__files/read.${'x'.repeat(70)}`

const SCHEMAS: object[] = [
  { properties: { 'ids[]': { type: 'array' }, $top: { type: ['integer', 'null'] } }, required: ['ids[]', 'gone'] },
  { properties: { a: { type: 'string', pattern: '\\S', format: 'uri', maxLength: 1e6 }, b: true, c: false, d: {} } },
  { properties: { lost: { $ref: '#/$defs/none' }, far: { $ref: 'https://example.test/schema' }, self: { $ref: '#' } } },
  { $ref: '#/$defs/tree', $defs: { tree: { properties: { children: { items: { $ref: '#/$defs/tree' } } } } } },
  { oneOf: [{ properties: { kind: { const: 'a' } } }, { properties: { kind: { const: 'b' } } }], not: {}, enum: [{}] },
  {
    allOf: [
      { properties: { mixed: { enum: [1, 'two', null, ''] } } },
      { properties: { pair: { items: [{ type: 'string' }, true] } } },
    ],
  },
  {},
]
const TOOLS = SCHEMAS.map((schema, index): ToolSpec => ({
  name: index === 0 ? ODD_NAME : `${ODD_NAME}${index}`,
  description: 'Odd.',
  input_schema: { type: 'object', ...schema },
}))

test.each(OTHER_APIS)(
  'any name and schema is acceptable over %s, and a call comes back under the true ones',
  async (api) => {
    const { server, ask } = await connect(api)
    await ask({ tools: TOOLS })
    const [, name, property] = /"name":"(mcp__[^"]*)".*?"(ids_[^"]*)"/.exec(server.last().sent)!
    server.reply({ calls: [{ name, input: { [property]: [1] } }] })
    const reply = await ask({ tools: TOOLS })
    expect(reply.content.at(-1)).toMatchObject({ name: ODD_NAME, input: { 'ids[]': [1] } })
    await ask({ tools: TOOLS, messages: [user('Hi'), ...answered(reply)] })
    expect(server.last().sent).not.toContain('ids[]')
  },
)

test("any name and schema is acceptable over Anthropic's API, where an id that a gateway repeats is replaced", async () => {
  const api = await startScriptedApi()
  onTestFinished(api.close)
  const { ask } = providerAt({ api: 'anthropic', baseUrl: api.url }, 'claude-opus-5-6', api.key)
  api.reply(...[1, 2].map(() => ({ ...call('LS', {}), id: 'call_0' })))
  const reply = await ask({ tools: TOOLS })
  await ask({ tools: TOOLS, messages: [user('Hi'), ...answered(reply)] })
  expect(JSON.stringify(reply.content)).not.toContain('"id":"call_0"')
  expect([api.requests[1].results[0].id, api.refusals]).toEqual(['call_0', []])
})

test('tools past the most that an API takes are left out, and the person is told', async () => {
  const { server, ask } = await connect('openai-chat')
  const { caveats } = await ask({
    tools: Array.from({ length: 130 }, (_, index) => ({ ...TOOLS[6], name: `t${index}` })),
  })
  expect([server.last().body.tools.length, caveats]).toEqual([128, [expect.stringContaining('last 2')]])
})

test('a schema keeps its meaning, in words where it cannot in keywords', () => {
  expect(SCHEMAS.slice(0, 5).map((schema) => portableSchema({ ...schema }).properties)).toMatchObject([
    { 'ids[]': { type: 'array', items: {} }, $top: { anyOf: [{ type: 'integer' }, { type: 'null' }] } },
    { a: { type: 'string', description: '(pattern: "\\\\S"; format: "uri"; maxLength: 1000000)' }, b: {} },
    { lost: {}, far: {}, self: {} },
    { children: { type: 'array', items: {} } },
    { kind: { anyOf: [{ enum: ['a'] }, { enum: ['b'] }] } },
  ])
})

test('no schema is refused, however wrong, and references cannot make one huge', () => {
  const keyword = fc.constantFrom(
    ...'type properties items anyOf oneOf allOf $ref enum const required pattern minimum additionalProperties a'.split(
      ' ',
    ),
  )
  const { node } = fc.letrec((tie) => ({
    node: fc.dictionary(keyword, tie('value'), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('array', 'object', '#', '#/properties/a', 1, true, null),
      tie('node'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }))
  fc.assert(fc.property(node, (schema) => !functionsFault([{ name: 'a', parameters: portableSchema(schema) }])))

  const doubling = (index: number) => ({
    allOf: [0, 1].map(() => ({ $ref: `#/$defs/${index + 1}` })),
    properties: { a: { $ref: `#/$defs/${index + 1}` } },
  })
  const $defs = Array.from({ length: 60 }, (_, index) => doubling(index))
  expect(JSON.stringify(portableSchema({ $ref: '#/$defs/0', $defs })).length).toBeLessThan(200_000)
})
