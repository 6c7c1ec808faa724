import { expect, test } from 'vitest'
import { chosenPaths, describeOutcome, isChosen, plannedFiles } from '../../../src/renderer/timeline/restore/plan'

const changed = (path, change) => ({ path, change, authors: ['agent' as const], ambiguous: false })
const files = plannedFiles({
  token: '',
  files: [changed('a', 'modified'), changed('b', 'modified'), changed('c', 'added'), changed('d', 'deleted')],
  conflicts: [],
  leftAlone: [
    { path: '.env', reason: 'Ignored', selectable: true },
    { path: 'huge', reason: 'Too large', selectable: false },
  ],
  warnings: [],
})
const choices = (ticks: Record<string, boolean>) => new Map(Object.entries(ticks))
const outcome = (ticks) => describeOutcome(files.filter((file) => isChosen(file, choices(ticks))))

test('names no files while the ticks are as they came', () => {
  expect(chosenPaths(files, choices({}))).toBeUndefined()
  expect(chosenPaths(files, choices({ a: true, '.env': false, gone: false }))).toBeUndefined()
})

test('names exactly the ticked files, and never one that cannot be restored', () => {
  expect(chosenPaths(files, choices({ b: false, '.env': true, huge: true }))).toEqual(['a', 'c', 'd', '.env'])
})

test('says what confirming does', () => {
  expect(outcome({})).toBe('2 files will be changed, 1 brought back, 1 deleted.')
  expect(outcome({ a: false, b: false, c: false, '.env': true })).toBe('1 file will be deleted, 1 restored.')
  expect(outcome({ a: false, b: false, c: false, d: false })).toBe('No file will change.')
})
