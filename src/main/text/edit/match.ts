import { unfolded, type Folded } from '../folded'
import type { Range } from '../lines'
import { foldEscapes } from './escapes'
import { foldQuotes } from './quotes'
import { restoreTags } from './tags'

export type MatchKind = 'exact' | 'quotes' | 'escapes' | 'tags'

export const ALL_RUNGS: readonly MatchKind[] = ['exact', 'quotes', 'escapes', 'tags']

/** Where one match is enough, counting stops here: each overlapping match costs the length of the text. */
export const MAX_COUNTED = 10_000

/** More than this in one `replace_all` could exhaust the memory. */
export const MAX_REPLACED = 1_000_000

/** Both texts have LF for every line end. */
export interface TextEdit {
  oldText: string
  newText: string
  all: boolean
}

export interface Match extends Range {
  /** Where a byte offset of `oldText` falls in the view. */
  locate(offset: number): number
}

export interface Found {
  matchKind: MatchKind
  /** With its tags restored, where that is what matched. */
  edit: TextEdit
  matches: Match[]
}

const FOLDS: Record<MatchKind, (utf8: Buffer) => Folded> = {
  exact: unfolded,
  quotes: foldQuotes,
  escapes: foldEscapes,
  tags: unfolded,
}

function matchesOf(haystack: Folded, needle: Folded, all: boolean): Match[] {
  const { length } = needle.bytes
  const matches: Match[] = []
  let at = haystack.bytes.indexOf(needle.bytes)
  while (at !== -1 && matches.length < (all ? MAX_REPLACED + 1 : MAX_COUNTED)) {
    const origin = at
    matches.push({
      start: haystack.toSource(origin),
      end: haystack.toSource(origin + length),
      locate: (offset) => haystack.toSource(origin + needle.fromSource(offset)),
    })
    at = haystack.bytes.indexOf(needle.bytes, origin + (all ? length : 1))
  }
  return matches
}

/** The matches of the first kind that has any. They may overlap unless the edit replaces all. */
export function findMatches(view: Buffer, sent: TextEdit, matchKinds: readonly MatchKind[]): Found | undefined {
  for (const matchKind of matchKinds) {
    const texts = matchKind === 'tags' ? restoreTags(sent.oldText, sent.newText) : sent
    if (!texts) continue
    const matches = matchesOf(FOLDS[matchKind](view), FOLDS[matchKind](Buffer.from(texts.oldText)), sent.all)
    if (matches.length > 0) return { matchKind, edit: { ...sent, ...texts }, matches }
  }
  return undefined
}
