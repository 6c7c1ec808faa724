// Lines of a text view that is held as UTF-8 bytes, so that a large file is never decoded or split.
import { LF } from './folded'

export const MAX_LINE_CHARACTERS = 2000
const MAX_LINE_BYTES = MAX_LINE_CHARACTERS * 4

/** Offsets in bytes. `end` is not included. */
export interface Range {
  start: number
  end: number
}

export function countLineEnds(view: Buffer, start = 0, end = view.length): number {
  const part = view.subarray(start, end)
  let count = 0
  for (let at = part.indexOf(LF); at !== -1; at = part.indexOf(LF, at + 1)) count++
  return count
}

const lineStart = (view: Buffer, offset: number): number => (offset === 0 ? 0 : view.lastIndexOf(LF, offset - 1) + 1)

export function lineEnd(view: Buffer, offset: number): number {
  const end = view.indexOf(LF, offset)
  return end === -1 ? view.length : end
}

/** The line, from 1, of each of some sorted offsets. */
export function lineNumbers(view: Buffer, offsets: number[]): number[] {
  let line = 1
  return offsets.map((offset, index) => (line += countLineEnds(view, offsets[index - 1] ?? 0, offset)))
}

/** As `cat -n` prints it. */
export const numbered = (line: number, text: string): string => `${String(line).padStart(6)}\t${text}`

/** The first characters of a text, never half of one. */
export function firstCharacters(text: string, count: number): string {
  if (text.length <= count) return text
  return Array.from(text.slice(0, count * 2))
    .slice(0, count)
    .join('')
}

/** A line's text, cut and marked if it is too long. */
export function shownLine(view: Buffer, { start, end }: Range): { text: string; cut: boolean } {
  const head = view.toString('utf8', start, Math.min(end, start + MAX_LINE_BYTES + 1))
  const text = firstCharacters(head, MAX_LINE_CHARACTERS)
  return text.length < head.length ? { text: `${text}… [line cut]`, cut: true } : { text, cut: false }
}

const CONTEXT_LINES = 3
const MAX_EXCERPT_LINES = 40
const MAX_EXCERPT_CHARACTERS = 8000
const LEAD_IN_BYTES = 200

/** Of a very long line, the part around `focus`. */
function lineAround(view: Buffer, { start, end }: Range, focus: number): string {
  if (focus > end || focus - start < MAX_LINE_CHARACTERS - LEAD_IN_BYTES) return shownLine(view, { start, end }).text
  let from = focus - LEAD_IN_BYTES
  while (from < focus && (view.readUInt8(from) & 0xc0) === 0x80) from++
  return `[line cut] …${shownLine(view, { start: from, end }).text}`
}

/** Numbered lines around sorted ranges, as many as fit a short answer. `firstLine` is the line of the first range. */
export function excerpt(view: Buffer, ranges: Range[], firstLine: number): string {
  const rows: string[] = []
  let at = lineStart(view, ranges[0]?.start ?? 0)
  let line = firstLine
  let size = 0
  for (const range of ranges) {
    if (rows.length > 0 && range.end <= at && at >= view.length) break
    let from = lineStart(view, range.start)
    let to = lineEnd(view, Math.max(range.start, range.end - 1))
    for (let count = 0; count < CONTEXT_LINES; count++) {
      from = lineStart(view, Math.max(0, from - 1))
      to = lineEnd(view, to + 1)
    }
    if (rows.length === 0) {
      line -= countLineEnds(view, from, at)
      at = from
    } else if (from > at) {
      line += countLineEnds(view, at, from)
      at = from
      rows.push('   ...')
    }
    while (at <= to && at < view.length) {
      if (rows.length >= MAX_EXCERPT_LINES || size > MAX_EXCERPT_CHARACTERS) return [...rows, '   ...'].join('\n')
      const end = lineEnd(view, at)
      const text = lineAround(view, { start: at, end }, range.start)
      rows.push(numbered(line++, text))
      size += text.length
      at = end + 1
    }
  }
  return rows.join('\n')
}
