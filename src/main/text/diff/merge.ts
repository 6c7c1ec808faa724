import { isAscii, isUtf8 } from 'node:buffer'
import { textOf } from '../encoding'
import { isNotebookPath, parseNotebook } from '../notebook/notebook'
import { ByteLines } from './byte-lines'
import { editsBetween, type Budget, type LineEdit } from './edits'

export interface MergeInput {
  /** Given, a merge that would break a notebook is a conflict. */
  path?: string
  base: Buffer
  ours: Buffer
  theirs: Buffer
  encoding?: string
}

/** Lines `from` up to `to` of a side. */
interface Run {
  side: ByteLines
  from: number
  to: number
}

type SideEdit = LineEdit & { side: ByteLines }

/** Both sides' changes to `base`, line by line, or null when they conflict. */
export function mergeBytes(input: MergeInput, budget: Budget): Buffer | null {
  if (input.base.equals(input.ours)) return input.theirs
  if (input.base.equals(input.theirs) || input.ours.equals(input.theirs)) return input.ours
  const base = ByteLines.ofText(input.base, input.encoding)
  const ours = ByteLines.ofText(input.ours, input.encoding)
  const theirs = ByteLines.ofText(input.theirs, input.encoding)
  if (!base || !ours || !theirs || !base.sharesEncoding(ours) || !base.sharesEncoding(theirs)) return null

  const edits = [ours, theirs]
    .flatMap((side) => editsBetween(base, side, budget).map((edit): SideEdit => ({ ...edit, side })))
    .sort((a, b) => a.oldFrom - b.oldFrom || a.oldTo - b.oldTo)

  if (mixesEncodings(edits, ours, theirs) || mixesEncodings(edits, theirs, ours)) return null

  const runs: Run[] = []
  let previous: SideEdit | undefined
  for (const edit of edits) {
    if (previous && isSameEdit(previous, edit)) continue
    if (previous && collide(previous, edit)) return null
    runs.push({ side: base, from: previous?.oldTo ?? 0, to: edit.oldFrom })
    runs.push({ side: edit.side, from: edit.newFrom, to: edit.newTo })
    previous = edit
  }
  runs.push({ side: base, from: previous?.oldTo ?? 0, to: base.count })

  const filled = runs.filter(({ from, to }) => to > from)
  if (filled.some((run, index) => wouldJoinLines(run, filled[index + 1]))) return null
  const bom = base.bom.equals(ours.bom) ? theirs.bom : ours.bom
  const merged = Buffer.concat([bom, ...filled.map(({ side, from, to }) => side.slice(from, to))])
  const isNotebook = (bytes: Buffer): boolean => parseNotebook(textOf(bytes, input.encoding)) !== undefined
  return isNotebookPath(input.path ?? '') && isNotebook(input.ours) && !isNotebook(merged) ? null : merged
}

const addedBytes = ({ side, newFrom, newTo }: SideEdit): Buffer => side.slice(newFrom, newTo)
const addedLines = ({ side, newFrom, newTo }: SideEdit): string[] => side.keys(newFrom, newTo)
const isLineForLine = (edit: LineEdit): boolean => edit.oldTo - edit.oldFrom === edit.newTo - edit.newFrom

const isSameEdit = (a: SideEdit, b: SideEdit): boolean =>
  a.oldFrom === b.oldFrom && a.oldTo === b.oldTo && addedBytes(a).equals(addedBytes(b))

/**
 * Edits that only touch can merge when one of them rewrites lines in place, as when a comment is added above a
 * changed value. If both add or remove lines, one may rest on the other; a line that both add would be doubled.
 */
function collide(first: SideEdit, second: SideEdit): boolean {
  if (second.oldFrom !== first.oldTo) return second.oldFrom < first.oldTo
  if (!isLineForLine(first) && !isLineForLine(second)) return true
  const added = new Set(addedLines(first))
  return addedLines(second).some((line) => added.has(line))
}

/** One side adds UTF-8 and the other bytes of a legacy encoding, as when the file was converted meanwhile. */
function mixesEncodings(edits: SideEdit[], modern: ByteLines, legacy: ByteLines): boolean {
  const adds = (side: ByteLines, isOrdinary: (bytes: Buffer) => boolean): boolean =>
    edits.some((edit) => edit.side === side && !isOrdinary(addedBytes(edit)))
  return isUtf8(modern.bytes) && adds(modern, isAscii) && adds(legacy, isUtf8)
}

function wouldJoinLines(run: Run, next: Run | undefined): boolean {
  if (!next) return false
  const end = run.side.endOf(run.to - 1)
  return end === '' || (end === '\r' && next.side.endOf(next.from) === '\n' && next.side.text(next.from) === '')
}
