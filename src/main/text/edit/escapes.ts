import { fold, type Folded } from '../folded'

/** An escaped backslash is matched too, so that the `u` after it starts no escape. */
const ESCAPES = /\\\\|\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|\\u(?![dD][89a-fA-F])[\da-fA-F]{4}/g
const LEADING_ESCAPE = new RegExp(`^(?:${ESCAPES.source})`)
const LONGEST_ESCAPE = 12
const BACKSLASH = 0x5c
const NON_ASCII = /[^\p{ASCII}]/u
/** Written out, these would be unseen or would change the syntax around them. */
const BETTER_ESCAPED = /[\p{ASCII}\p{C}\p{Z}]/u

const isEscapedBackslash = (escape: string): boolean => escape === '\\\\'

const characterOf = (escape: string): string =>
  escape.replace(/\\u(.{4})/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)))

export const foldEscapes = (utf8: Buffer): Folded =>
  fold(utf8, BACKSLASH, (at) => {
    const [escape] = LEADING_ESCAPE.exec(utf8.toString('latin1', at, at + LONGEST_ESCAPE)) ?? []
    return escape === undefined ? undefined : { length: escape.length, replacement: Buffer.from(characterOf(escape)) }
  })

function escaped(character: string, upperCase: boolean): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  return units.map((digits) => `\\u${upperCase ? digits.toUpperCase() : digits}`).join('')
}

/** Writes added text in the form that `match` has. Where the match mixes both forms, the text stays as it was sent. */
export function inFormOf(match: string): (added: string) => string {
  const escapes = (match.match(ESCAPES) ?? []).filter((escape) => !isEscapedBackslash(escape))
  const plain = match.replace(ESCAPES, '')
  const escapedCharacters = new Set(escapes.map(characterOf))
  const hasEscaped = NON_ASCII.test([...escapedCharacters].join(''))
  const hasPlain = NON_ASCII.test(plain)
  const upperCase = escapes.some((escape) => /[A-F]/.test(escape))

  const needsEscape = (character: string): boolean =>
    NON_ASCII.test(character)
      ? hasEscaped && !hasPlain
      : /[<>&]/.test(character) && escapedCharacters.has(character) && !plain.includes(character)

  return (added) => {
    const text = added.replace(/[<>&]|[^\p{ASCII}]/gu, (found) =>
      needsEscape(found) ? escaped(found, upperCase) : found,
    )
    if (hasEscaped || !hasPlain) return text
    return text.replace(ESCAPES, (escape) => (BETTER_ESCAPED.test(characterOf(escape)) ? escape : characterOf(escape)))
  }
}
