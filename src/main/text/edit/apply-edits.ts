import { foldLineEnds, isInvalidUtf8, unfitCharacter } from '../encoding'
import { viewOf, type Folded } from '../folded'
import { countLineEnds, excerpt, lineNumbers } from '../lines'
import { sourceOf, spliceSource, type Source } from '../source'
import { diagnose, type Diagnosis } from './diagnose'
import { toSplices } from './line-ends'
import { ALL_RUNGS, findMatches, MAX_COUNTED, MAX_REPLACED, type Found, type MatchKind, type TextEdit } from './match'
import { replacementsOf, type Replacement } from './replacements'
import { trailingBlanks } from './trim'
import { overlapsWritten, writtenAfter, type Written } from './written'

export interface EditJob {
  bytes: Buffer
  encoding?: string
  /** Line ends may be of any kind. An empty `oldText` stands for all of a blank file. */
  edits: TextEdit[]
  /** Take blanks from the ends of changed lines. */
  trim?: boolean
  /** Try only an exact match, and leave a miss undiagnosed. That is quick even in a large file. */
  exactOnly?: boolean
}

export type EditFault =
  | ({ kind: 'not-found' } & Diagnosis)
  /** `lines` are those of the first matches. */
  | { kind: 'ambiguous'; count: number; mayBeMore: boolean; lines: number[] }
  | { kind: 'too-many' }
  | { kind: 'own-text' }
  | { kind: 'not-empty' }
  | { kind: 'needs-encoding' }
  | { kind: 'cannot-hold'; encoding: string; character: string }
  | { kind: 'wrong-encoding'; encoding: string }

/** The lines from the first change to the last, in the new text, and how many more lines that text has. */
export interface ChangedLines {
  first: number
  last: number
  growth: number
}

export interface Edited {
  fault?: undefined
  bytes: Buffer
  replacements: number
  /** The kinds of match after the first that were needed. */
  matchKinds: MatchKind[]
  lines: ChangedLines
  snippet: string
  /** A changed line ends in blanks, so `trim` would make a difference. */
  hasTrailingBlanks: boolean
}

/** `index` says which edit failed. */
export type EditOutcome = Edited | { fault: EditFault; index: number }

interface Progress {
  source: Source
  view: Folded
  written: Written[]
  growth: number
}

const MAX_LISTED_MATCHES = 20
const MAX_ADDED_CHARACTERS = 256 * 1024 * 1024
const isAscii = (text: string): boolean => Buffer.byteLength(text) === text.length

function replace({ source, view, written, growth }: Progress, replacements: Replacement[]): Progress | EditFault {
  const encoding = source.encoding.name
  const added = replacements.map(({ text }) => text).join('')
  const character = unfitCharacter(added, encoding)
  if (character !== undefined) return { kind: 'cannot-hold', encoding, character }
  const next = spliceSource(source, toSplices(source.utf8, view, replacements))
  if (!next) return { kind: 'wrong-encoding', encoding }
  const removedLines = replacements.reduce((sum, { start, end }) => sum + countLineEnds(view.bytes, start, end), 0)
  return {
    source: next,
    view: viewOf(next.utf8),
    written: writtenAfter(view.bytes, written, replacements),
    growth: growth + countLineEnds(Buffer.from(added)) - removedLines,
  }
}

function matchBlankFile(view: Buffer, edit: TextEdit): Found | EditFault {
  const oldText = view.toString()
  if (oldText.trim() !== '') return { kind: 'not-empty' }
  const whole = { start: 0, end: view.length, locate: (offset: number) => offset }
  return { matchKind: 'exact', edit: { ...edit, oldText }, matches: [whole] }
}

function locate(
  { view: { bytes: view }, written }: Progress,
  edit: TextEdit,
  { isLegacy, exactOnly }: { isLegacy: boolean; exactOnly?: boolean },
): Found | EditFault {
  if (isLegacy && !isAscii(edit.oldText + edit.newText)) return { kind: 'needs-encoding' }
  if (edit.oldText === '')
    return written.length > 0 && view.length > 0 ? { kind: 'own-text' } : matchBlankFile(view, edit)
  const found = findMatches(view, edit, exactOnly ? ['exact'] : isLegacy ? ['exact', 'tags'] : ALL_RUNGS)
  if (!found) return { kind: 'not-found', ...(!exactOnly && diagnose(view, edit.oldText)) }

  const { matches } = found
  const isTooMuch = matches.length > MAX_REPLACED || matches.length * edit.newText.length > MAX_ADDED_CHARACTERS
  if (edit.all && isTooMuch) return { kind: 'too-many' }
  if (overlapsWritten(matches, written)) return { kind: 'own-text' }
  // In Shift-JIS and its like, the second byte of a character can look like ASCII.
  if (isLegacy && matches.some(({ start }) => (view[start - 1] ?? 0) >= 0x80)) return { kind: 'needs-encoding' }
  if (matches.length === 1 || edit.all) return found
  const starts = matches.slice(0, MAX_LISTED_MATCHES).map(({ start }) => start)
  return {
    kind: 'ambiguous',
    count: matches.length,
    mayBeMore: matches.length >= MAX_COUNTED,
    lines: [...new Set(lineNumbers(view, starts))],
  }
}

function describe({ view, written, growth }: Progress): Pick<Edited, 'lines' | 'snippet'> {
  const [first = 1, last = 1] = lineNumbers(view.bytes, [written[0]?.start ?? 0, written.at(-1)?.end ?? 0])
  return { lines: { first, last, growth }, snippet: excerpt(view.bytes, written.slice(0, 100), first) }
}

/** Applies the edits in order, all or none. */
export function applyEdits({ bytes, encoding, edits, trim, exactOnly }: EditJob): EditOutcome {
  const source = sourceOf(bytes, encoding)
  const isLegacy = isInvalidUtf8(bytes, encoding)
  let progress: Progress = { source, view: viewOf(source.utf8), written: [], growth: 0 }
  const matchKinds = new Set<MatchKind>()
  let replacements = 0

  for (const [index, { oldText, newText, all }] of edits.entries()) {
    const edit = { oldText: foldLineEnds(oldText), newText: foldLineEnds(newText), all }
    const found = locate(progress, edit, { isLegacy, exactOnly })
    if ('kind' in found) return { fault: found, index }
    const next = replace(progress, replacementsOf(progress.view.bytes, found))
    if ('kind' in next) return { fault: next, index }
    progress = next
    replacements += found.matches.length
    if (found.matchKind !== 'exact') matchKinds.add(found.matchKind)
  }

  const blanks = trailingBlanks(progress.view.bytes, progress.written)
  if (trim && blanks.length > 0) {
    const trimmed = replace(progress, blanks)
    if ('kind' in trimmed) return { fault: trimmed, index: edits.length - 1 }
    progress = trimmed
  }
  const hasTrailingBlanks = !trim && blanks.length > 0
  return {
    bytes: progress.source.bytes,
    replacements,
    matchKinds: [...matchKinds],
    hasTrailingBlanks,
    ...describe(progress),
  }
}
