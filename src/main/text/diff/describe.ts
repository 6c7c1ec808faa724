import type { ChangeKind, DiffNote, FileDiff, LineCounts } from '../../../shared/diff'
import { compareNotebooks, describeNotebook } from './cells'
import { countEdits, editsBetween, type Budget } from './edits'
import { formatHunk, groupEdits, hunksOf } from './hunks'
import { modeNotes, textNotes } from './notes'
import { linesOf, type DiffInput } from './sides'
import { compareLines, type Comparison } from './text-diff'

export type ContentDiff = Pick<FileDiff, 'body' | 'counts' | 'notes'>

export function fileDiffOf(
  { path, movedFrom, before, after }: DiffInput,
  { body, counts, notes }: ContentDiff,
): FileDiff {
  const change: ChangeKind = !after ? 'deleted' : !before || movedFrom !== undefined ? 'added' : 'modified'
  const allNotes = after ? [...modeNotes(before?.mode, after.mode, !before), ...notes] : []
  return { path, ...(movedFrom !== undefined && { movedFrom }), change, counts, notes: allNotes, body }
}

export function binaryDiffOf({ before, after }: DiffInput): ContentDiff {
  const sizes = { beforeSize: before?.bytes.length ?? null, afterSize: after?.bytes.length ?? null }
  return { body: { kind: 'binary', ...sizes }, counts: { added: 0, removed: 0 }, notes: [] }
}

export function textDiffOf({ diff, counts, notes }: Comparison): ContentDiff {
  if (diff) return { body: { kind: 'text', ...diff }, counts, notes }
  return { body: { kind: 'described', description: 'The changed lines are too large to draw.' }, counts, notes }
}

export function describeChange(input: DiffInput, budget: Budget): FileDiff {
  const notebooks = compareNotebooks(input, budget)
  if (notebooks) return fileDiffOf(input, describeNotebook(notebooks))
  const sides = linesOf(input.before?.bytes, input.after?.bytes, input.encoding)
  if (!sides) return fileDiffOf(input, binaryDiffOf(input))
  const text = { before: sides[0], after: sides[1], edits: editsBetween(...sides, budget) }
  return fileDiffOf(input, textDiffOf(compareLines(text, input.path, budget)))
}

export function countChange(before: Buffer | null, after: Buffer | null, budget: Budget): LineCounts | null {
  const sides = linesOf(before, after)
  return sides ? countEdits(editsBetween(...sides, budget)) : null
}

const UNSEEN_BY_THE_MODEL: DiffNote['kind'][] = ['line-ends', 'final-newline', 'bom']

/** For the model to read. Empty when the bytes are the same. */
export function unifiedDiff({ path, before, after, encoding }: DiffInput, budget: Budget): string {
  if (before && after?.bytes.equals(before.bytes)) return ''
  const sides = linesOf(before?.bytes, after?.bytes, encoding)
  if (!sides) return `The binary file ${path} differs.`
  const edits = editsBetween(...sides, budget)
  const notes = textNotes(...sides, edits).filter(({ kind }) => before && after && UNSEEN_BY_THE_MODEL.includes(kind))
  return [
    `--- ${before ? `a/${path}` : '/dev/null'}`,
    `+++ ${after ? `b/${path}` : '/dev/null'}`,
    ...hunksOf(...sides, groupEdits(edits), path).map(formatHunk),
    ...notes.map(({ message }) => `\\ ${message}`),
    ...(budget.overrun ? ['\\ The exact diff took too long, so this one is coarser than it need be.'] : []),
  ].join('\n')
}
