import { isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
import type Iconv from 'iconv-lite'

/** How a file's text is stored. */
export interface Encoding {
  /** `utf-8`, `utf-16le`, `utf-16be`, or the name that Read was given. */
  name: string
  /** The bytes before the text. Empty without a BOM. */
  bom: Buffer
}

export const UTF8 = 'utf-8'

const MARKED: readonly Encoding[] = [
  { name: UTF8, bom: Buffer.from([0xef, 0xbb, 0xbf]) },
  { name: 'utf-16le', bom: Buffer.from([0xff, 0xfe]) },
  { name: 'utf-16be', bom: Buffer.from([0xfe, 0xff]) },
]
const UTF32LE_BOM = Buffer.from([0xff, 0xfe, 0, 0])
const WIDE_ENCODING = /^(utf.?(16|32)|ucs)/i
const OPEN_BYTE_ORDER = /^(utf.?(16|32)|ucs.?4)$/i
export const SNIFFED_BYTES = 8192

let loadedIconv: typeof Iconv | undefined
/** Loaded when it is first needed, which for most projects is never. */
const iconv = (): typeof Iconv => (loadedIconv ??= createRequire(import.meta.url)('iconv-lite') as typeof Iconv)

const startsWith = (bytes: Buffer, prefix: Buffer): boolean => prefix.equals(bytes.subarray(0, prefix.length))

/** A BOM decides, then the name. Otherwise a file is UTF-8: nothing is guessed. */
export function encodingOf(bytes: Buffer, named?: string): Encoding {
  const name = named === undefined || /^utf.?8$/i.test(named) ? UTF8 : named
  return MARKED.find(({ bom }) => startsWith(bytes, bom)) ?? { name, bom: Buffer.alloc(0) }
}

/** iconv-lite also knows `hex` and `base64`, which hold no lines of text, and guesses a byte order that is not named. */
export const isKnownEncoding = (name: string): boolean =>
  iconv().encodingExists(name) && !OPEN_BYTE_ORDER.test(name) && canHold('a\n', name)

/** A NUL near the start, in an encoding whose text has none. */
export function isBinary(bytes: Buffer, named?: string): boolean {
  if (startsWith(bytes, UTF32LE_BOM)) return true
  return bytes.subarray(0, SNIFFED_BYTES).includes(0) && !WIDE_ENCODING.test(encodingOf(bytes, named).name)
}

/** It counts as UTF-8, for want of a BOM or a name that says otherwise, but is not. */
export const isInvalidUtf8 = (bytes: Buffer, named?: string): boolean =>
  encodingOf(bytes, named).name === UTF8 && !isUtf8(bytes)

/** Any run of bytes. A BOM gets no special treatment, and what is not valid becomes U+FFFD. */
export const decode = (bytes: Buffer, name: string): string =>
  name === UTF8 ? bytes.toString() : iconv().decode(bytes, name, { stripBOM: false })

/** It adds no BOM. Ask `canHold` first, since what does not fit is replaced. */
export const encode = (text: string, name: string): Buffer =>
  name === UTF8 ? Buffer.from(text) : iconv().encode(text, name, { addBOM: false })

export function canHold(text: string, name: string): boolean {
  if (!text.isWellFormed()) return false
  if (name === UTF8) return true
  // iconv-lite writes U+FFFD as one of the bytes that a code page leaves undefined, which would pass for a round trip.
  return decode(encode(text, name), name) === text && (WIDE_ENCODING.test(name) || !text.includes('\ufffd'))
}

/** The first character that an encoding cannot hold. */
export function unfitCharacter(text: string, encoding: string): string | undefined {
  if (canHold(text, encoding)) return undefined
  return [...new Set(text)].find((character) => !canHold(character, encoding)) ?? text.charAt(0)
}

/** A file's text without its BOM, and with its own line ends. */
export function textOf(bytes: Buffer, named?: string): string {
  const { name, bom } = encodingOf(bytes, named)
  return decode(bytes.subarray(bom.length), name)
}

export const foldLineEnds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)

/** What Read shows, matching uses and line numbers count: no BOM, and LF for every line end. */
export const textViewOf = (bytes: Buffer, named?: string): string => foldLineEnds(textOf(bytes, named))

export type LineEnd = 'CRLF' | 'LF' | 'CR'

const LINE_ENDS: readonly [LineEnd, RegExp][] = [
  ['CRLF', /\r\n/],
  ['LF', /(?<!\r)\n/],
  ['CR', /\r(?!\n)/],
]

/** The kinds of line end that occur in a text. */
export const lineEndsOf = (text: string): LineEnd[] =>
  LINE_ENDS.filter(([, pattern]) => pattern.test(text)).map(([kind]) => kind)
