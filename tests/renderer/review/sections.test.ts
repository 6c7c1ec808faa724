import { expect, test } from 'vitest'
import { keptLine } from '../../../src/renderer/review/sections'
import { textDiffOf } from '../diff/text-diff'

test('the editor opens at the same line, though the kept text lacks a rejected hunk above it', async () => {
  const base = Array.from({ length: 30 }, (_, index) => `line ${index + 1}`)
  const text = await textDiffOf(base, base.with(24, 'changed').toSpliced(5, 0, 'one', 'two', 'three'))
  text.hunks[0]!.mark = 'rejected'

  expect([1, 28].map((line) => keptLine({ text }, { side: 'new', line }))).toEqual([1, 25])
  expect(keptLine({ text }, { side: 'old', line: 25 })).toBe(25)
})
