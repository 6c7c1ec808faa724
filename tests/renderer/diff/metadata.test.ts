import { processFile } from '@pierre/diffs'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { formatHunk } from '../../../src/main/text/diff/hunks'
import { layOutHunks } from '../../../src/renderer/diff/code/large-diff'
import { toMetadata } from '../../../src/renderer/diff/code/metadata'
import { textDiffOf } from './text-diff'

// The library reads it as it loads, and Node 20 has none.
vi.hoisted(() => vi.stubGlobal('navigator', { userAgent: '', platform: '' }))

// Each of these means something in a patch.
const line = fc.constantFrom(
  '',
  ' ',
  'a',
  'b',
  '-- ',
  '-- a/x',
  '++ b/x',
  '@@ -1 +1 @@',
  '\\ No newline',
  'diff --git a b',
)
const lines = fc.array(line, { maxLength: 30, size: 'max' })

test("the library is given exactly the core's hunks, whatever their lines hold", async () => {
  await fc.assert(
    fc.asyncProperty(lines, lines, fc.boolean(), async (before, after, hunksOnly) => {
      const text = { ...(await textDiffOf(before, after)), hunksOnly }
      fc.pre(text.hunks.length > 0)
      const { hunks, additionLines, deletionLines } = toMetadata(text, 'text', 'key')

      const changes = hunks.flatMap(({ hunkContent }) => hunkContent.filter((block) => block.type === 'change'))
      const drawn = {
        '+': changes.flatMap(({ additionLineIndex: at, additions }) => additionLines.slice(at, at + additions)),
        '-': changes.flatMap(({ deletionLineIndex: at, deletions }) => deletionLines.slice(at, at + deletions)),
      }
      for (const sign of ['+', '-'] as const) {
        const given = text.hunks.flatMap((hunk) => hunk.lines.filter((one) => one.startsWith(sign)))
        expect(drawn[sign]).toEqual(given.map((one) => `${one.slice(1)}\n`))
      }
      expect(hunks.map((hunk) => [hunk.deletionStart, hunk.additionStart])).toEqual(
        text.hunks.map((hunk) => [hunk.oldStart, hunk.newStart]),
      )
    }),
  )
})

test("a large diff is laid out as the library's parser would", async () => {
  const kinds = fc.array(fc.constantFrom(...'========-+'), { maxLength: 80, size: 'max' })
  await fc.assert(
    fc.asyncProperty(kinds, async (signs) => {
      const without = (sign: string) => signs.flatMap((other, index) => (other === sign ? [] : [`line ${index}`]))
      const { hunks } = await textDiffOf(without('+'), without('-'))
      fc.pre(hunks.length > 0)
      const patch = `--- file\n+++ file\n${hunks.map(formatHunk).join('\n')}\n`
      expect(processFile(patch, { isGitDiff: false, disableLineMatching: true })).toMatchObject(layOutHunks(hunks))
    }),
  )
})
