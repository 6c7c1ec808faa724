import { expect, test } from 'vitest'
import { firstTakes, takeNow, withHunk, withoutLostHunks } from '../../../src/renderer/changes/commit/takes'
import type { ChangedFile, Staging } from '../../../src/shared/changes'

const file = (path: string, staged?: Staging): ChangedFile => ({ path, change: 'modified', version: '', staged })
const diff = { hunks: { a: { makers: [], staged: 'wholly' as const }, b: { makers: [] }, c: { makers: [] } } }

test('at first a commit takes what is staged, or else all', () => {
  const taken = (files: ChangedFile[]) => files.map((each) => takeNow(firstTakes(files).get(each.path), each))
  expect(taken([file('a', 'wholly'), file('b', 'partly'), file('c')])).toEqual(['all', 'staged', undefined])
  expect(taken([file('a'), file('b')])).toEqual(['all', 'all'])
  expect(takeNow('staged', file('a'))).toBeUndefined()
})

test('ticks on hunks add up to all or nothing, and one that has changed loses its tick', () => {
  expect(withHunk('staged', diff, 'c', true)).toEqual(['a', 'c'])
  expect(withHunk(['a', 'c'], diff, 'b', true)).toBe('all')
  expect(withHunk('staged', diff, 'a', false)).toBeUndefined()
  expect(withoutLostHunks(['a', 'gone'], diff)).toEqual(['a'])
})
