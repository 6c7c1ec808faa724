import fc from 'fast-check'
import { expect, test } from 'vitest'
import { budgetOf } from '../../../../src/main/text/diff/edits'
import { countKeptLines, type KeptInput } from '../../../../src/main/text/diff/kept-file'
import { withoutSharedEnds } from '../../../../src/main/text/diff/shared-ends'

function inputOf(before: string, after: string): KeptInput {
  const [base, proposed] = [before, after].map((text) => ({ bytes: Buffer.from(text, 'latin1') }))
  return { path: 'a.txt', idPrefix: '', sides: { base, proposed, kept: proposed } }
}

const count = (input: KeptInput) => countKeptLines(input, budgetOf(60_000))

test('a small edit of a long text is counted on a few lines', () => {
  const half = 'a line of text\n'.repeat(50_000)
  const cut = withoutSharedEnds(inputOf(`${half}old\n${half}`, `${half}new\nmore\n${half}`))
  expect(cut.sides.base!.bytes.length).toBeLessThan(10_000)
  expect(count(cut)).toEqual({ added: 2, removed: 1 })
})

test('the counts are those of the whole texts, whatever bytes the cut falls among', () => {
  const awkward = fc
    .array(fc.constantFrom('a', 'b\n', '\n', '\r', '\r\n', '\0', '\xff\xfe', '\xef\xbb\xbf'), { maxLength: 6 })
    .map((pieces) => pieces.join(''))
  const padding = fc.constantFrom('', 'line\n'.repeat(1637), 'line\r'.repeat(2000), 'line\r\n'.repeat(3000))
  const shared = fc.tuple(padding, awkward, padding).map((parts) => parts.join(''))
  fc.assert(
    fc.property(shared, awkward, awkward, shared, (head, old, next, tail) => {
      const input = inputOf(head + old + tail, head + next + tail)
      expect(count(withoutSharedEnds(input))).toEqual(count(input))
    }),
    { numRuns: 400 },
  )
})
