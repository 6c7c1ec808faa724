import { expect, test } from 'vitest'
import { mcpPrompts } from '../../../src/main/conversation/mcp-prompts'
import { createSlashCommands } from '../../../src/main/conversation/slash-commands'
import { argumentsFrom } from '../../../src/main/mcp/prompt-arguments'
import { PIXEL } from '../../support/mcp'
import { httpDemo, startWith } from './helpers'

test("a server's prompts are slash commands, and any other text is left as it is", async () => {
  const { mcp } = await startWith((await httpDemo()).setting)
  const slash = createSlashCommands([mcpPrompts(mcp)])
  expect(await slash.list()).toEqual([
    { name: 'demo:review', description: 'Review a file', usage: '<file> [focus]' },
    { name: 'demo:greet', description: 'Say hello', usage: '' },
  ])
  expect(await slash.expand('/demo:review a.ts slow loops')).toEqual({
    text: 'Review a.ts for slow loops.',
    images: [{ mediaType: 'image/png', data: PIXEL }],
  })
  expect((await slash.expand('/mcp__demo__greet\nIn French'))?.text).toBe('Say hello.\n\nIn French')
  await expect(slash.expand('/demo:review')).rejects.toThrow('Write: /demo:review <file> [focus]')
  await expect(slash.expand('/demo:nope')).rejects.toThrow('demo has /demo:review, /demo:greet')
  for (const text of ['/usr/bin/env is missing', '/other:greet', '/demo', '/', 'Try /demo:greet'])
    expect(await slash.expand(text)).toBeNull()
})

test.each([
  ['a', { one: 'a' }],
  ['"a b" "c d"', { one: 'a b', two: 'c d' }],
  ['two="c d" a b', { one: 'a b', two: 'c d' }],
  ["x=1 it's  all\nof this", { one: 'x=1', two: "it's  all\nof this" }],
  ['a "quoted" and more', { one: 'a', two: '"quoted" and more' }],
])('the arguments %j', (typed, values) => {
  expect(argumentsFrom(typed, 'x', [{ name: 'one' }, { name: 'two' }])).toEqual({ values, rest: '' })
})
