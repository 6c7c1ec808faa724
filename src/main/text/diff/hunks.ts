import type { Hunk } from '../../../shared/diff'
import { hashSync } from '../../support/hash'
import type { ByteLines } from './byte-lines'
import type { LineEdit } from './edits'

const CONTEXT_LINES = 3

export type HunkRange = Omit<Hunk, 'id' | 'lines'>

/** An id is made from the hunk's lines, so it lasts from one revision to the next and cannot come to mean others. */
export function hunksOf(before: ByteLines, after: ByteLines, edits: LineEdit[], idPrefix: string): Hunk[] {
  const timesSeen = new Map<string, number>()
  return groupNearby(edits).map(({ span, members }) => {
    const leading = Math.min(CONTEXT_LINES, span.oldFrom)
    const trailing = Math.min(CONTEXT_LINES, before.count - span.oldTo)
    const lines: string[] = []
    const show = (sign: string, side: ByteLines, from: number, to: number): void => {
      for (const text of side.texts(from, to)) lines.push(sign + text)
    }
    let shownTo = span.oldFrom - leading
    for (const edit of members) {
      show(' ', before, shownTo, edit.oldFrom)
      show('-', before, edit.oldFrom, edit.oldTo)
      show('+', after, edit.newFrom, edit.newTo)
      shownTo = edit.oldTo
    }
    show(' ', before, shownTo, shownTo + trailing)

    const oldLines = span.oldTo - span.oldFrom + leading + trailing
    const newLines = span.newTo - span.newFrom + leading + trailing
    const oldStart = span.oldFrom - leading + Math.min(oldLines, 1)
    const newStart = span.newFrom - leading + Math.min(newLines, 1)
    const digest = hashSync(`${idPrefix}\n${lines.join('\n')}`).slice(0, 16)
    const occurrence = (timesSeen.get(digest) ?? 0) + 1
    timesSeen.set(digest, occurrence)
    return { id: `${digest}-${occurrence}`, oldStart, oldLines, newStart, newLines, lines }
  })
}

function groupNearby(edits: LineEdit[]): { span: LineEdit; members: LineEdit[] }[] {
  const groups: { span: LineEdit; members: LineEdit[] }[] = []
  for (const edit of edits) {
    const last = groups.at(-1)
    if (last && edit.oldFrom - last.span.oldTo <= 2 * CONTEXT_LINES) {
      last.members.push(edit)
      Object.assign(last.span, { oldTo: edit.oldTo, newTo: edit.newTo })
    } else groups.push({ span: { ...edit }, members: [edit] })
  }
  return groups
}

/** The new bytes, with the old ones in the place of each rejected hunk. `rejected` is in the file's order. */
export function withoutHunks(before: ByteLines, after: ByteLines, rejected: HunkRange[]): Buffer {
  const pieces = [after.bom]
  let copiedTo = 0
  for (const { oldStart, oldLines, newStart, newLines } of rejected) {
    const oldFrom = oldStart - Math.min(oldLines, 1)
    const newFrom = newStart - Math.min(newLines, 1)
    pieces.push(after.slice(copiedTo, newFrom), before.slice(oldFrom, oldFrom + oldLines))
    copiedTo = newFrom + newLines
  }
  return Buffer.concat([...pieces, after.slice(copiedTo, after.count)])
}

export const formatHunk = ({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string =>
  `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}`
