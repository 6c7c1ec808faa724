import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { CappedOutput, plainText } from '../../../src/main/terminal/capped-output'
import { streamLiveOutput } from '../../../src/main/terminal/live-output'

test('colours go, and a redrawn line keeps its last state', () => {
  expect(plainText('\x1b[31mred\x1b[0m\r\n10%\r50%\r100%\r\ndone')).toBe('red\n100%\ndone')
})

test('however output is split, its head and tail are kept and the rest is counted', () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z\n]{0,40}$/)), (chunks) => {
      const output = new CappedOutput({ head: 7, tail: 11 })
      chunks.forEach(output.add)
      const all = chunks.join('')
      const cut = `${all.slice(0, 7)}\n[… ${all.length - 18} characters left out …]\n${all.slice(-11)}`
      expect(output.take()).toBe(all.length <= 18 ? all : cut)
      expect(output.take()).toBe('')
    }),
  )
})

test('a cut never leaves half of a character', () => {
  const output = new CappedOutput({ head: 3, tail: 3 })
  output.add('😀'.repeat(10))
  expect(output.take()).toMatch(/^😀\n.*\n😀$/u)
})

test('ten minutes of flood reach the window as less than a megabyte, and stay current', () => {
  vi.useFakeTimers()
  let sent = ''
  const live = streamLiveOutput((text) => (sent += text))
  for (let tick = 1; tick <= 1200; tick++) {
    live.add(`${'x'.repeat(50_000)}\ntick ${tick}\n`)
    vi.advanceTimersByTime(500)
  }
  vi.runAllTimers()
  vi.useRealTimers()
  expect(sent.length).toBeLessThan(1_000_000)
  expect(sent.endsWith('tick 1200\n')).toBe(true)
})
