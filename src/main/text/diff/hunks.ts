import type { Hunk, HunkMark } from '../../../shared/diff'
import { hashSync } from '../../support/hash'
import type { ByteLines } from './byte-lines'
import type { LineEdit } from './edits'

const CONTEXT_LINES = 3

/** Under review an edit has a mark, and the number of the region that it lies in. */
export interface MarkedEdit extends LineEdit {
  mark?: HunkMark
  region?: number
}

/** The edits of one hunk, with the lines that they reach over. */
export interface EditGroup extends LineEdit {
  members: MarkedEdit[]
}

/** What is rejected never shares a hunk with what is not, and a region is never split between two. */
export function groupEdits(edits: MarkedEdit[]): EditGroup[] {
  const belongTogether = (above: MarkedEdit, edit: MarkedEdit): boolean =>
    (edit.region !== undefined && edit.region === above.region) ||
    (edit.oldFrom - above.oldTo <= 2 * CONTEXT_LINES && (edit.mark === 'rejected') === (above.mark === 'rejected'))
  const groups: EditGroup[] = []
  for (const edit of edits) {
    const { oldFrom, oldTo, newFrom, newTo } = edit
    const group = groups.at(-1)
    const above = group?.members.at(-1)
    if (group && above && belongTogether(above, edit)) Object.assign(group, { oldTo, newTo }).members.push(edit)
    else groups.push({ oldFrom, oldTo, newFrom, newTo, members: [edit] })
  }
  return groups
}

/** One hunk for each group. `idPrefix` tells this `before` from any other whose hunks could be asked for. */
export function hunksOf(before: ByteLines, after: ByteLines, groups: EditGroup[], idPrefix: string): Hunk[] {
  let shownTo = 0
  return groups.map(({ oldFrom, oldTo, newFrom, newTo, members }, index) => {
    const below = groups[index + 1]
    const leading = Math.min(CONTEXT_LINES, oldFrom - shownTo)
    const trailing = Math.min(CONTEXT_LINES, below ? Math.ceil((below.oldFrom - oldTo) / 2) : before.count - oldTo)
    const lines: string[] = []
    const show = (sign: string, side: ByteLines, from: number, to: number): void => {
      for (const text of side.texts(from, to)) lines.push(sign + text)
    }
    shownTo = oldFrom - leading
    for (const edit of members) {
      show(' ', before, shownTo, edit.oldFrom)
      show('-', before, edit.oldFrom, edit.oldTo)
      show('+', after, edit.newFrom, edit.newTo)
      shownTo = edit.oldTo
    }
    const id = hashSync(`${idPrefix}\n${oldFrom}\n${lines.slice(leading).join('\n')}`).slice(0, 24)
    show(' ', before, shownTo, (shownTo += trailing))

    const oldLines = oldTo - oldFrom + leading + trailing
    const newLines = newTo - newFrom + leading + trailing
    const oldStart = oldFrom - leading + Math.min(oldLines, 1)
    const newStart = newFrom - leading + Math.min(newLines, 1)
    const mark = (members.find((edit) => edit.mark === 'reworded') ?? members[0])?.mark
    return { id, ...(mark && { mark }), oldStart, oldLines, newStart, newLines, lines }
  })
}

export const formatHunk = ({ oldStart, oldLines, newStart, newLines, lines }: Hunk): string =>
  `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}`
