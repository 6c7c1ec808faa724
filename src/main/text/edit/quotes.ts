import { fold, type Fold, type Folded } from '../folded'

const SINGLE: Fold = { length: 3, replacement: Buffer.from("'") }
const DOUBLE: Fold = { length: 3, replacement: Buffer.from('"') }
/** By the last byte of ‘ ’ “ ”, whose first two are E2 80. */
const CURLY: Partial<Record<number, Fold>> = { 0x98: SINGLE, 0x99: SINGLE, 0x9c: DOUBLE, 0x9d: DOUBLE }

export const foldQuotes = (utf8: Buffer): Folded =>
  fold(utf8, 0xe2, (at) => (utf8[at + 1] === 0x80 ? CURLY[utf8[at + 2] ?? 0] : undefined))

const BEFORE_OPENING = /[\s([{<>*_—–/‘“-]/
const AFTER_CLOSING = /^(\s|$|\d\ds\b)/

/** Curls the straight quotes among `kinds`. The length stays. `previous` is the character before the text. */
export function curl(text: string, kinds: string, previous = ' '): string {
  let last = { index: -1, character: previous }
  return text.replace(/['"]/g, (quote, index: number) => {
    const before = last.index === index - 1 ? last.character : text.charAt(index - 1)
    const opens = BEFORE_OPENING.test(before) && !AFTER_CLOSING.test(text.slice(index + 1, index + 5))
    last = { index, character: (quote === '"' ? '“”' : '‘’').charAt(opens ? 0 : 1) }
    return kinds.includes(quote) ? last.character : quote
  })
}

const STAND_INS: Partial<Record<string, string>> = { '‘': '\uf018', '’': '\uf019', '“': '\uf01c', '”': '\uf01d' }

/** For comparing: each straight quote says whether it opens or closes, and still differs from a curly one. */
export const withDirections = (text: string): string =>
  curl(text, `'"`).replace(/[‘’“”]/g, (quote, index: number) =>
    text[index] === quote ? quote : (STAND_INS[quote] ?? quote),
  )

/** The straight quotes whose kind occurs in `match`, and only curled. */
export function curledKinds(match: string): string {
  const single = /[‘’]/.test(match) && !match.includes("'")
  const double = /[“”]/.test(match) && !match.includes('"')
  return (single ? "'" : '') + (double ? '"' : '')
}
