import { expect, test } from 'vitest'
import { leadingRun, outcomeOf, sortRuns, stateOf } from '../../../src/renderer/draft/runs'
import type { DraftRun } from '../../../src/shared/draft'

const run = (id: number, command: string, rest: Partial<DraftRun> = {}): DraftRun => ({
  ...{ id, command, kind: 'command', isTest: true, time: '2026-01-01T00:00:00Z', status: 0, current: true },
  ...rest,
})

test('only the latest run of each test command stands at the head', () => {
  const { latest, others } = sortRuns([run(1, 'test'), run(2, 'lint'), run(3, 'ls', { isTest: false }), run(4, 'test')])
  expect([latest, others].map((runs) => runs.map(({ id }) => id))).toEqual([
    [4, 2],
    [3, 1],
  ])
})

test('a run on the present files stands before a later one on others', () => {
  const runs = [run(1, 'test'), run(2, 'test'), run(3, 'test', { status: 1, current: false })]
  expect(sortRuns(runs)).toEqual({ latest: [runs[1]], others: [runs[2], runs[0]] })
  expect(leadingRun([...runs, run(4, 'test', { status: 'running', current: false })])?.id).toBe(4)
})

test('a later pass of another command does not hide a failure', () => {
  expect(leadingRun([run(1, 'test', { status: 1 }), run(2, 'lint')])?.id).toBe(1)
  expect(leadingRun([run(1, 'test', { status: 1 }), run(2, 'test')])?.id).toBe(2)
})

test.each([
  [{}, true, 'passed on exactly this'],
  [{}, false, 'passed'],
  [{ current: false }, true, 'passed earlier'],
  [{ status: 2 }, true, 'failed on exactly this'],
  [{ status: 'timed-out' }, true, 'timed out on exactly this'],
  [{ status: 'stopped' }, true, 'was stopped'],
  [{ status: 'running' }, false, 'is running'],
] as const)('%o, compared: %s, reads "%s"', (rest, isCompared, words) => {
  const one = run(1, 'test', rest)
  expect(outcomeOf(one, stateOf(one, isCompared))).toBe(words)
})
