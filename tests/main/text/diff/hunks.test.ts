import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createDiffer } from '../../../../src/main/text/diff/differ'
import { hunksIn } from '../../../../src/shared/diff'
import { numbered, playHunks, versions, type Versions } from './arbitraries'
import { withoutHunks } from './subset'

const differ = createDiffer()
afterAll(differ.close)

const change = (before: string | Buffer | null, after: string | Buffer | null, encoding?: string) => ({
  path: 'a.txt',
  before: before === null ? null : { bytes: Buffer.from(before) },
  after: after === null ? null : { bytes: Buffer.from(after) },
  encoding,
})
const changeOf = ({ before, after, encoding }: Versions) => change(before, after, encoding)

test('the hunks, applied to the old bytes, give the new bytes', () =>
  fc.assert(
    fc.asyncProperty(versions, async (sample) => {
      const diff = await differ.describe(changeOf(sample))
      expect(playHunks(sample, hunksIn(diff)).toString('hex')).toBe(sample.after.toString('hex'))
      const view = (lines: Buffer[]) => lines.map((line) => sample.decode(line).replace(/\r\n?$/, '\n')).join('')
      expect(diff.body).toMatchObject({ before: view(sample.oldLines), after: view(sample.newLines) })
    }),
    { numRuns: 300 },
  ))

test('any subset of hunks gives exactly the bytes shown, and no others', async () => {
  let properSubsets = 0
  await fc.assert(
    fc.asyncProperty(versions, fc.infiniteStream(fc.boolean()), async (sample, choices) => {
      const hunks = hunksIn(await differ.describe(changeOf(sample)))
      const rejected = hunks.filter(() => choices.next().value)
      const kept = hunks.filter((hunk) => !rejected.includes(hunk))
      if (kept.length > 0 && rejected.length > 0) properSubsets++
      const bytes = await withoutHunks(
        differ,
        changeOf(sample),
        rejected.map((hunk) => hunks.indexOf(hunk)),
      )
      expect(bytes.toString('hex')).toBe(playHunks(sample, kept).toString('hex'))
      expect(new Set(hunks.map(({ id }) => id)).size).toBe(hunks.length)
    }),
    { numRuns: 400 },
  )
  expect(properSubsets).toBeGreaterThan(50)
})

test('a hunk has three lines of context and true line numbers', async () => {
  const diff = await differ.describe(
    change(numbered(40), numbered(40, { 2: 'two\nmore\n', 20: '', 27: 'x\n', 35: 'y\n' })),
  )
  expect(hunksIn(diff).map((hunk) => [hunk.oldStart, hunk.oldLines, hunk.newStart, hunk.newLines])).toEqual([
    [1, 5, 1, 6],
    [17, 14, 18, 13],
    [32, 7, 32, 7],
  ])
  expect(hunksIn(diff)[0].lines).toEqual([' line 1', '-line 2', '+two', '+more', ' line 3', ' line 4', ' line 5'])
  expect(diff).toMatchObject({ change: 'modified', counts: { added: 4, removed: 4 }, notes: [] })
})

test('new, deleted and binary files', async () => {
  expect(await differ.describe(change(null, 'a\n'))).toMatchObject({
    change: 'added',
    body: { hunks: [{ oldStart: 0, oldLines: 0, newStart: 1, newLines: 1 }] },
  })
  expect(await differ.describe(change('a\nb', null))).toMatchObject({ change: 'deleted', counts: { removed: 2 } })
  expect((await differ.describe(change('a\0b', 'text'))).body).toEqual({ kind: 'binary', beforeSize: 3, afterSize: 4 })
  expect(await differ.count(Buffer.from('\0'), null)).toBeNull()
  expect(await differ.count(null, Buffer.from('a\r\nb\rc'))).toEqual({ added: 3, removed: 0 })
})

test('a change of encoding is one hunk, since its parts could not be mixed', async () => {
  const text = numbered(30)
  const diff = await differ.describe(change(Buffer.from(`\ufeff${text}`, 'utf16le'), text))
  expect(hunksIn(diff)).toHaveLength(1)
  expect(diff.notes).toEqual([{ kind: 'encoding', message: 'The encoding changes from UTF-16LE to UTF-8.' }])
})

test('a small edit of a huge file is shown by its hunks alone, and a huge edit is described', async () => {
  const filler = `${'x'.repeat(99)}\n`.repeat(25_000)
  const huge = change(`${filler}old\n${filler}`, `${filler}new\n${filler}`)
  const diff = await differ.describe(huge)
  expect(diff.body).toMatchObject({ hunksOnly: true, before: '', coarse: false, hunks: [{ oldStart: 24_998 }] })
  expect((await withoutHunks(differ, huge, [0])).equals(huge.before!.bytes)).toBe(true)
  const oneLine = await differ.describe(change('a'.repeat(5e6), 'b'.repeat(5e6)))
  expect(oneLine).toMatchObject({ body: { kind: 'described' }, counts: { added: 1, removed: 1 } })
})

test('a diff that runs out of time is coarser, says so, and is still true', async () => {
  const hurried = createDiffer({ milliseconds: -1 })
  const input = change(numbered(40), numbered(40, { 10: 'a\n', 30: 'line 10\n' }))
  const diff = await hurried.describe(input)
  expect(diff.body).toMatchObject({ coarse: true, hunks: [{ oldStart: 7, oldLines: 27 }] })
  expect(await withoutHunks(hurried, input, [0])).toEqual(input.before!.bytes)
  expect(await hurried.unified(input)).toContain('coarser')
  await hurried.close()
})

test('a unified diff also names what its lines would hide', async () => {
  expect(await differ.unified(change('a\nb\n', 'a\r\nb\n'))).toBe(
    '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-a\n+a\n b\n\\ Line ends change from LF to CRLF on 1 line.',
  )
  expect(await differ.unified(change('a\n', 'a\n'))).toBe('')
})
