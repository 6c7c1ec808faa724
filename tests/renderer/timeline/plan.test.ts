import { expect, test } from 'vitest'
import { chosenPaths, describeOutcome, isChosen, plannedFiles } from '../../../src/renderer/timeline/restore/plan'

const changed = (path, change) => ({ path, change, authors: ['agent' as const], ambiguous: false })
const files = plannedFiles({
  token: '',
  files: [changed('a', 'modified'), changed('b', 'modified'), changed('c', 'added'), changed('d', 'deleted')],
  conflicts: [],
  leftAlone: [
    { path: '.env', kind: 'ignored', reason: 'Ignored', selectable: true },
    { path: 'huge', kind: 'lost', reason: 'Too large', selectable: false },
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
  expect(chosenPaths(files, choices({ b: false, '.env': true, huge: true }))).toEqual(['.env', 'a', 'c', 'd'])
})

test('lists first what will not go back', () => {
  expect(files.map(({ path }) => path)).toEqual(['huge', '.env', 'a', 'b', 'c', 'd'])
})

test('shows and chooses a rename as one', () => {
  const renamed = [
    changed('a', 'modified'),
    changed('new', 'deleted'),
    { ...changed('old', 'added'), movedFrom: 'new' },
  ]
  const rows = plannedFiles({ token: '', files: renamed, conflicts: [], leftAlone: [], warnings: [] })
  expect(describeOutcome(rows)).toBe('1 file will be changed, 1 moved back.')
  expect(chosenPaths(rows, choices({ a: false }))).toEqual(['old', 'new'])
  expect(chosenPaths(rows, choices({ old: false }))).toEqual(['a'])
})

test('says what confirming does', () => {
  expect(outcome({})).toBe('2 files will be changed, 1 brought back, 1 deleted.')
  expect(outcome({ a: false, b: false, c: false, '.env': true })).toBe('1 file will be deleted, 1 taken back.')
  expect(outcome({ a: false, b: false, c: false, d: false })).toBe('No file will change.')
})
