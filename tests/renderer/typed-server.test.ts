import { expect, test } from 'vitest'
import { typedServer } from '../../src/renderer/mcp/typed-server'

test.each([
  [' npx  -y server ', '', { command: 'npx', args: ['-y', 'server'] }],
  ['"C:\\My Tools\\s.exe" --in=\'a b\' ""', '', { command: 'C:\\My Tools\\s.exe', args: ['--in=a b', ''] }],
  ['s', 'A = b=c\n\n', { command: 's', env: { A: 'b=c' } }],
  ['https://x.test/mcp ', 'X-Key: a:b', { type: 'http', url: 'https://x.test/mcp', headers: { 'X-Key': 'a:b' } }],
  ['https://x.test/sse', '', { type: 'sse', url: 'https://x.test/sse' }],
])('%s', (target, extras, setting) => {
  expect(typedServer(target, extras)).toEqual(setting)
})

test.each([
  ['s "open', '', 'not closed'],
  ['KEY=1 s', '', 'field below'],
  ['s', 'A=1\nsecret', 'Line 2'],
])('%s with %j is refused', (target, extras, words) => {
  expect(() => typedServer(target, extras)).toThrow(words)
})
