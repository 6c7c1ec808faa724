import { expect, test } from 'vitest'
import { rowsOf } from '../../../src/renderer/timeline/list/rows'
import { formatDay, summarizeFiles } from '../../../src/renderer/timeline/wording'
import { entry } from './entries'

const outline = (entries) =>
  rowsOf(entries).map((row) => {
    if (row.kind === 'turn') return `${row.title}: ${row.entries.map(({ id }) => id)}`
    return row.kind === 'day' ? `day ${new Date(row.time).getDate()}` : row.entry.id
  })
const inTurn = (turn: string) => ({ turn, turnTitle: turn })

test('groups runs of a turn and keeps the order of time', () => {
  const entries = [
    entry(6, inTurn('b')),
    entry(5, inTurn('a')),
    entry(4, inTurn('a')),
    entry(3, { author: 'terminal' }),
    entry(2, inTurn('a')),
    entry(1, { author: 'outside' }),
  ]
  expect(outline(entries)).toEqual(['day 10', 'b: 6', 6, 'a: 5,4', 5, 4, 3, 'a: 2', 2, 1])
})

test('puts a commit after the changes of its second', () => {
  const at = (milliseconds: number) => ({ time: new Date(Date.UTC(2026, 0, 10, 12, 5) + milliseconds).toISOString() })
  const move = (milliseconds: number) => ({ kind: 'commit', commit: 'c', text: '', ...at(milliseconds) }) as const
  const rows = rowsOf([entry(2, at(2500)), entry(1, at(1500))], [move(1000), move(0)])
  expect(rows.map(({ key }) => key).slice(1)).toEqual(['entry-2', 'move-2', 'entry-1', 'move-1'])
})

test('heads each local day, also in the middle of a turn', () => {
  const at = (day: number, hour: number) => ({ ...inTurn('a'), time: new Date(2026, 0, day, hour).toISOString() })
  expect(outline([entry(3, at(11, 0)), entry(2, at(10, 23)), entry(1, at(10, 1))])).toEqual([
    ...['day 11', 'a: 3', 3],
    ...['day 10', 'a: 2,1', 2, 1],
  ])
})

test('names today and yesterday across the end of a month', () => {
  const now = new Date(2026, 2, 1, 0, 5)
  expect(formatDay(new Date(2026, 2, 1).toISOString(), now)).toBe('Today')
  expect(formatDay(new Date(2026, 1, 28, 1).toISOString(), now)).toBe('Yesterday')
  expect(formatDay(new Date(2026, 1, 27).toISOString(), now)).toContain('2026')
})

test('sums up files by the name of the first', () => {
  const files = [{ path: 'src/a.ts', change: 'added' as const }]
  expect(summarizeFiles({ files, fileCount: 1 })).toBe('a.ts')
  expect(summarizeFiles({ files, fileCount: 5000 })).toBe('a.ts and 4,999 more')
})
