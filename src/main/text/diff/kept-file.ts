// What is read from the three versions of a file under review. Each export is a job of the differ.
import type { FileDiff, HunkMark, LineCounts } from '../../../shared/diff'
import type { LineComment } from '../../../shared/review'
import type { ByteLines } from './byte-lines'
import { alignTexts } from './carry-lines'
import { describeNotebook } from './cells'
import { binaryDiffOf, fileDiffOf, textDiffOf } from './describe'
import { editsBetween, type Budget, type LineEdit } from './edits'
import { cellNamed, compareMarked, markNotebook } from './marked-cells'
import { markText, type MarkedText } from './marked-text'
import { markOf, type AlignedTexts, type LineRange, type Region } from './regions'
import { linesIn, linesOf, type Side } from './sides'
import { compareLines, countKept } from './text-diff'
import { versionsOf, type Versions } from './versions'

export interface KeptInput {
  path: string
  movedFrom?: string
  sides: Versions<Side | null>
  /** Without them, the texts are lined up by their diffs. */
  regions?: Region[]
  encoding?: string
  /** Names the base's content, so that a hunk's id holds for no other. */
  idPrefix: string
}

/** Undefined when a version is binary. */
export function alignedOf({ sides, regions, encoding }: KeptInput, budget: Budget): AlignedTexts | undefined {
  const { base, proposed, kept } = versionsOf((version) => linesIn(sides[version]?.bytes, encoding))
  if (!base || !proposed || !kept) return undefined
  const texts = { base, proposed, kept }
  return regions ? { texts, regions, encoding } : alignTexts(texts, encoding, budget)
}

export function markedOf(input: KeptInput, budget: Budget): MarkedText | undefined {
  const aligned = alignedOf(input, budget)
  return aligned && markText(aligned, budget)
}

export function describeKept(input: KeptInput, budget: Budget): FileDiff {
  const { path, movedFrom, sides } = input
  const isReworded = sides.kept && !sides.base?.bytes.equals(sides.kept.bytes)
  const shown = { path, movedFrom, before: sides.base, after: sides.proposed ?? (isReworded ? sides.kept : null) }
  const notebook = markNotebook(input, budget)
  const cells = notebook && compareMarked(notebook, budget)
  if (cells) return fileDiffOf(shown, describeNotebook(cells))
  const text = markedOf(input, budget)
  return fileDiffOf(shown, text ? textDiffOf(compareLines(text, input.idPrefix, budget)) : binaryDiffOf(shown))
}

export function countKeptLines(input: KeptInput, budget: Budget): LineCounts {
  const texts = markNotebook(input, budget)?.cells.map(({ text }) => text) ?? [markedOf(input, budget)]
  return countKept(texts.flatMap((text) => text?.edits ?? []))
}

/** Where a line, counted from 0, is after the edits. One that they replace stays among the lines that replace it. */
function lineAfter(edits: LineEdit[], line: number): { line: number; isReplaced: boolean } {
  const edit = edits.findLast(({ oldFrom }) => oldFrom <= line)
  if (!edit || line >= edit.oldTo) return { line: edit ? line + edit.newTo - edit.oldTo : line, isReplaced: false }
  return {
    line: Math.max(edit.newFrom, Math.min(edit.newFrom + line - edit.oldFrom, edit.newTo - 1)),
    isReplaced: true,
  }
}

type CommentPlace = Pick<LineComment, 'cellId' | 'side' | 'line'>

function sidesShown(input: KeptInput, budget: Budget): (place: CommentPlace) => ByteLines | undefined {
  const notebook = markNotebook(input, budget)
  const whole = notebook ? undefined : markedOf(input, budget)
  return ({ cellId, side }) => {
    const text = notebook && cellId !== undefined ? cellNamed(notebook, cellId)?.text : whole
    return side === 'old' ? text?.before : text?.after
  }
}

/** Carries places in the diff of `from` to the diff of `to`, by position. `text` is the line that stands there now. */
export function followLines(
  { from, to, places }: { from: KeptInput; to: KeptInput; places: CommentPlace[] },
  budget: Budget,
): { line: number; isReplaced: boolean; text?: string }[] {
  const [shownBefore, shownAfter] = [sidesShown(from, budget), sidesShown(to, budget)]
  return places.map((place) => {
    const [old, next] = [shownBefore(place), shownAfter(place)]
    if (!old || !next || place.line > old.count) return { line: place.line, isReplaced: true }
    const { line, isReplaced } = lineAfter(editsBetween(old, next, budget), place.line - 1)
    const inside = Math.max(0, Math.min(line, next.count - 1))
    return { line: inside + 1, isReplaced, text: next.count > 0 ? next.text(inside) : undefined }
  })
}

function rangeAfter(edits: LineEdit[], [from, to]: LineRange): LineRange {
  const first = edits.findLast(({ oldFrom }) => oldFrom <= from)
  const last = edits.findLast(({ oldFrom }) => oldFrom < to || oldFrom <= from)
  const start = !first ? from : from < first.oldTo ? first.newFrom : from + first.newTo - first.oldTo
  const end = !last ? to : to < last.oldTo ? last.newTo : to + last.newTo - last.oldTo
  return [start, Math.max(start, end)]
}

const meet = (a: LineRange, b: LineRange): boolean =>
  a[0] === a[1] || b[0] === b[1] ? a[0] <= b[1] && b[0] <= a[1] : a[0] < b[1] && b[0] < a[1]

/** The marks of the regions in which the lines of one earlier edit have ended up. Undefined for a binary file. */
export function marksOfEdit(
  { before, after, ...input }: KeptInput & Record<'before' | 'after', Buffer>,
  budget: Budget,
): HunkMark[] | undefined {
  const [aligned, sides] = [alignedOf(input, budget), linesOf(before, after, input.encoding)]
  if (!aligned || !sides) return undefined
  const later = editsBetween(sides[1], aligned.texts.proposed, budget)
  const ranges = editsBetween(...sides, budget).map(({ newFrom, newTo }) => rangeAfter(later, [newFrom, newTo]))
  const touched = aligned.regions.filter(({ proposed }) => ranges.some((range) => meet(range, proposed)))
  return touched.map((region) => markOf(aligned.texts, region))
}
