import { expect, test } from 'vitest'
import { quoteCommand, quoteSelection } from '../../../src/renderer/terminal/transcript'

test('a command is quoted with its output and status', () => {
  const quoted = quoteCommand({ command: 'npm test', output: '1 failed', exitCode: 1 })
  expect(quoted).toBe('From my terminal (exit status 1):\n```\n$ npm test\n1 failed\n```\n')
})

test('output cannot close its own fence', () => {
  expect(quoteSelection('a\n````\nb')).toBe('From my terminal:\n`````\na\n````\nb\n`````\n')
})

test('a huge selection keeps its end', () => {
  const quoted = quoteSelection(`${'x'.repeat(2_000_000)}end`)
  expect(quoted.length).toBeLessThan(31_000)
  expect(quoted).toMatch(/left out[^]*end\n```\n$/)
})
