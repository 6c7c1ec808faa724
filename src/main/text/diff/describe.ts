import type { ChangeKind, DiffNote, FileDiff, LineCounts } from '../../../shared/diff'
import { ByteLines } from './byte-lines'
import { compareNotebooks, describeNotebook } from './cells'
import { countEdits, editsBetween, type Budget } from './edits'
import { formatHunk, hunksOf } from './hunks'
import { modeNotes, textNotes } from './notes'
import { compareLines } from './text-diff'

export interface Side {
  bytes: Buffer
  mode?: number
}

/** Null on a side: no file. */
export interface DiffInput {
  path: string
  movedFrom?: string
  before: Side | null
  after: Side | null
  encoding?: string
}

const NO_BYTES = Buffer.alloc(0)

/** Undefined when either side is binary. */
export function linesOf(
  before: Buffer | null | undefined,
  after: Buffer | null | undefined,
  encoding?: string,
): [ByteLines, ByteLines] | undefined {
  const [old, next] = [ByteLines.ofText(before ?? NO_BYTES, encoding), ByteLines.ofText(after ?? NO_BYTES, encoding)]
  return old && next ? [old, next] : undefined
}

export function describeChange(input: DiffInput, budget: Budget): FileDiff {
  const { path, movedFrom, before, after } = input
  const change: ChangeKind = !after ? 'deleted' : !before || movedFrom !== undefined ? 'added' : 'modified'
  const { body, counts, notes } = describeContent(input, budget)
  const allNotes = after ? [...modeNotes(before?.mode, after.mode, !before), ...notes] : []
  return { path, ...(movedFrom !== undefined && { movedFrom }), change, counts, notes: allNotes, body }
}

function describeContent(input: DiffInput, budget: Budget): Pick<FileDiff, 'body' | 'counts' | 'notes'> {
  const { path, before, after, encoding } = input
  const notebooks = compareNotebooks(input, budget)
  if (notebooks) return describeNotebook(notebooks)
  const sides = linesOf(before?.bytes, after?.bytes, encoding)
  if (!sides) {
    const sizes = { beforeSize: before?.bytes.length ?? null, afterSize: after?.bytes.length ?? null }
    return { body: { kind: 'binary', ...sizes }, counts: { added: 0, removed: 0 }, notes: [] }
  }
  const { diff, counts, notes } = compareLines(...sides, path, budget)
  if (diff) return { body: { kind: 'text', ...diff }, counts, notes }
  return { body: { kind: 'described', description: 'The changed lines are too large to draw.' }, counts, notes }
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
    ...hunksOf(...sides, edits, path).map(formatHunk),
    ...notes.map(({ message }) => `\\ ${message}`),
    ...(budget.overrun ? ['\\ The exact diff took too long, so this one is coarser than it need be.'] : []),
  ].join('\n')
}
