import { hunksIn, type CellDiff, type FileDiff, type LineCounts, type TextDiff } from '../../shared/diff'
import type { Decision, LineComment } from '../../shared/review'
import { linesOn } from '../diff/places'

/** A file's text, or one cell of a notebook. */
export interface SectionName {
  path: string
  cellId?: string
}

export interface Section extends SectionName {
  text: TextDiff
  cell?: CellDiff
}

export interface DraftComment extends LineComment {
  id: string
  /** The line as it was when the comment was made, by which it is found again in a new revision. */
  quote: string
}

/** What the person has chosen and typed, and not yet sent. It outlives any one revision. */
export interface Draft {
  rejectedHunks: string[]
  rejectedFiles: string[]
  comments: DraftComment[]
  reason: string
  /** By path: the fingerprint that the file had when it was marked as reviewed. */
  reviewed: [path: string, fingerprint: string][]
  editing?: SectionName & { base: string; text: string }
}

export const EMPTY_DRAFT: Draft = { rejectedHunks: [], rejectedFiles: [], comments: [], reason: '', reviewed: [] }

export const sameSection = (a: SectionName | undefined, b: SectionName): boolean =>
  a?.path === b.path && a.cellId === b.cellId

export function sectionsOf({ path, body }: FileDiff): Section[] {
  if (body.kind === 'text') return [{ path, text: body }]
  if (body.kind !== 'notebook') return []
  return body.cells.map((cell) => ({ path, cellId: cell.cellId, text: cell.source, cell }))
}

export const toggled = (list: string[], value: string): string[] =>
  list.includes(value) ? list.filter((other) => other !== value) : [...list, value]

const fingerprintOf = (file: FileDiff): string =>
  [file.change, file.notes.length, ...hunksIn(file).map(({ id }) => id)].join()

/** A file that changed after it was marked needs another look. */
export function isReviewed(draft: Draft, file: FileDiff): boolean {
  if (draft.rejectedFiles.includes(file.path)) return true
  return draft.reviewed.some(([path, fingerprint]) => path === file.path && fingerprint === fingerprintOf(file))
}

export function withReviewed(draft: Draft, file: FileDiff, isDone: boolean): Draft {
  const others = draft.reviewed.filter(([path]) => path !== file.path)
  return { ...draft, reviewed: isDone ? [...others, [file.path, fingerprintOf(file)]] : others }
}

/** Moves a comment to the nearest line that reads as its own did. With none, it keeps its number as far as it can. */
export function relocated(comment: DraftComment, text: TextDiff): DraftComment {
  if (text.hunksOnly) return comment
  const lines = linesOn(comment.side, text)
  const from = comment.line - 1
  for (let distance = 0; distance <= Math.max(from, lines.length); distance++) {
    const found = [from + distance, from - distance].find((index) => lines[index] === comment.quote)
    if (found !== undefined) return { ...comment, line: found + 1 }
  }
  const lineCount = lines.length - (lines.at(-1) === '' ? 1 : 0)
  return { ...comment, line: Math.max(1, Math.min(comment.line, lineCount)) }
}

export function isRejected(draft: Draft, file: FileDiff): boolean {
  if (draft.rejectedFiles.includes(file.path)) return true
  const hunks = hunksIn(file)
  const rejected = new Set(draft.rejectedHunks)
  return hunks.length > 0 && hunks.every(({ id }) => rejected.has(id))
}

/** The rejected hunks that this revision no longer has, so that what took their place would be accepted. */
export function lostRejections(draft: Draft, files: FileDiff[]): string[] {
  if (draft.rejectedHunks.length === 0) return []
  const present = new Set(files.flatMap(hunksIn).map(({ id }) => id))
  return draft.rejectedHunks.filter((id) => !present.has(id))
}

export function toDecision(verdict: Decision['verdict'], draft: Draft, files: FileDiff[]): Decision {
  const lost = lostRejections(draft, files)
  const sections = files.flatMap(sectionsOf)
  const comments = draft.comments.map((comment): LineComment => {
    const section = sections.find((other) => sameSection(comment, other))
    const { path, cellId, side, line, text } = section ? relocated(comment, section.text) : comment
    return { path, cellId, side, line, text: text.trim() }
  })
  return {
    verdict,
    rejectedHunks: draft.rejectedHunks.filter((id) => !lost.includes(id)),
    rejectedFiles: draft.rejectedFiles.filter((path) => files.some((file) => file.path === path)),
    comments: comments.filter(({ text }) => text !== ''),
    reason: draft.reason.trim() || undefined,
  }
}

export function totalCounts(files: FileDiff[]): LineCounts {
  const sum = (kind: keyof LineCounts): number => files.reduce((total, file) => total + file.counts[kind], 0)
  return { added: sum('added'), removed: sum('removed') }
}
