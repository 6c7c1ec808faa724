import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createDiffer } from '../../../../src/main/text/diff/differ'

const differ = createDiffer()
afterAll(differ.close)

async function notesOf(before: string | Buffer | null, after: string | Buffer, modes: number[] = []) {
  const old = before === null ? null : { bytes: Buffer.from(before), mode: modes[0] }
  const { notes } = await differ.describe({
    path: 'a',
    before: old,
    after: { bytes: Buffer.from(after), mode: modes[1] },
  })
  return notes.map(({ kind, line, message }) => `${kind}${line ? ` ${line}` : ''}: ${message}`)
}

test.each([
  ['a\r\nb\r\n', 'a\nb\n', 'line-ends 1: Line ends change from CRLF to LF on 2 lines.'],
  ['a\r\nb\r\n', 'a\r\nnew\nb\r\n', 'line-ends 2: Line ends change from CRLF to LF on 1 line.'],
  ['a\r\nb\n', 'a\nb\r\n', 'line-ends 1: Line ends change from CRLF to LF on 1 line.'],
  [null, 'a\r\n', 'line-ends 1: Line ends are CRLF on 1 line.'],
  ['a\n', 'a', 'final-newline 1: The newline at the end is removed.'],
  ['a', 'a\n', 'final-newline 1: A newline is added at the end.'],
  ['\ufeffa\n', 'a\n', 'bom: A byte order mark is removed.'],
  ['x\n\tif a:\n', 'x\n    if a:\n', 'whitespace-only 2: Only white space changes here.'],
  ['a\n', 'a\nadmin\u202e\n', 'hidden-characters 2: This line holds a bidirectional control character (U+202E)'],
  ['ab\n', 'a\u200bb\n', 'hidden-characters 1: This line holds an invisible character (U+200B).'],
  ['ab\n', 'a\u200db\n', 'hidden-characters 1: This line holds an invisible character (U+200D).'],
  ['a\n', 'a\u{e0041}\n', 'hidden-characters 1: This line holds an invisible character (U+E0041).'],
  ['a\n', '\x1b[2Ja\n', 'hidden-characters 1: This line holds a control character (U+001B).'],
  ['a\n', 'a\u00a0b\n', 'hidden-characters 1: This line holds a space that is not the ordinary one (U+00A0).'],
  ['a\u200bb\n', 'ab\n', 'hidden-characters 1: This line loses an invisible character (U+200B).'],
  ['\u00e9\n', 'e\u0301\n', 'hidden-characters 1: Only the Unicode normal form of this line changes.'],
  [Buffer.from('\xe9\n', 'latin1'), Buffer.from('\xe8\n', 'latin1'), 'encoding: The file is not valid UTF-8.'],
])('%j to %j is noted', async (before, after, expected) => {
  expect((await notesOf(before, after)).join('\n')).toContain(expected)
})

test.each([
  ['a\r\nb\r\n', 'a\r\nB\r\nc\r\n'],
  ['a\r\nb\nc\r\n', 'a\r\nB\nc\r\n'],
  ['a\r\nb', 'a\r\nb\r\nc'],
  ['a', 'a\nb'],
  ['a\n', 'a\n👨‍👩‍👧 ❤️ 1️⃣ 🏳️‍🌈 می\u200cخواهم 日本\u3000語\n'],
])('%j to %j hides nothing', async (before, after) => {
  expect(await notesOf(before, after)).toEqual([])
})

test('a change of mode is noted', async () => {
  expect(await notesOf('a\n', 'a\n', [0o644, 0o755])).toEqual([
    'mode: The mode changes from 644 to 755, which makes the file executable.',
  ])
  expect(await notesOf('a\n', 'b\n', [0o644, 0o644])).toEqual([])
})

test('a flood of notes is cut short, and says so', async () => {
  const notes = await notesOf('', 'a\u200b\n'.repeat(500))
  expect(notes).toHaveLength(21)
  expect(notes.at(-1)).toContain('480')
})

test('keeping the old line ends gives the proposed text with those ends', () => {
  const lines = fc.array(fc.constantFrom('', 'keep', 'if x:', 'if  x:', 'a = \u202eb'), { minLength: 1, maxLength: 8 })
  return fc.assert(
    fc.asyncProperty(lines, lines, fc.constantFrom('', '\ufeff'), async (old, proposed, bom) => {
      const file = (texts: string[], end: string) => ({ bytes: Buffer.from(bom + texts.join(end) + end) })
      const { bytes } = await differ.withOldLineEnds({
        before: file(old, '\r\n').bytes,
        after: file(proposed, '\n').bytes,
      })
      expect(bytes?.toString()).toBe(file(proposed, '\r\n').bytes.toString())
    }),
  )
})
