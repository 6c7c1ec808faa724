import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedSpan, hunkHolds, lineOn } from '../../../src/renderer/diff/places'
import { textDiffOf } from './text-diff'

const versions = fc.array(fc.constantFrom('both', 'both', 'both', 'both', 'both', 'old', 'new'), {
  maxLength: 60,
  size: 'max',
})
const linesWithout = (kinds: string[], without: string) =>
  kinds.flatMap((kind, index) => (kind === without ? [] : [`${kind} ${index}`]))

test('a line that both sides share is found on the other, and a hunk spans its changed lines', async () => {
  await fc.assert(
    fc.asyncProperty(versions, async (kinds) => {
      const lines = { old: linesWithout(kinds, 'new'), new: linesWithout(kinds, 'old') }
      const text = await textDiffOf(lines.old, lines.new)
      lines.old.forEach((line, index) => {
        const other = lines.new.indexOf(line) + 1
        if (other === 0) return
        expect(lineOn('new', text, { side: 'old', line: index + 1 })).toBe(other)
        expect(lineOn('old', text, { side: 'new', line: other })).toBe(index + 1)
      })
      for (const hunk of text.hunks) {
        const changed = hunk.lines.filter((line) => !line.startsWith(' ')).map((line) => line.slice(1))
        const { first, last } = changedSpan(hunk)
        expect([first, last].map(({ side, line }) => lines[side][line - 1])).toEqual([changed[0], changed.at(-1)])
        expect(text.hunks.filter((other) => hunkHolds(other, last))).toEqual([hunk])
      }
    }),
  )
})
