import { LF } from '../folded'
import { lineEnd } from '../lines'
import type { Replacement } from './replacements'
import type { Written } from './written'

const isBlank = (byte: number | undefined): boolean => byte === 0x20 || byte === 0x09

/** The deletions that would take the blanks from the ends of the lines that were changed. */
export function trailingBlanks(view: Buffer, written: Written[]): Replacement[] {
  const deletions: Replacement[] = []
  let checkedTo = 0
  for (const { start, end, fromLineEnd, toLineStart } of written) {
    // Lines added below or above a line leave that line as it was.
    const from = fromLineEnd && view[start] === LF ? start + 1 : start
    const to = toLineStart && (end === 0 || view[end - 1] === LF) ? end - 1 : end
    for (let at = Math.max(from, checkedTo); at <= to; at = checkedTo) {
      const stop = lineEnd(view, at)
      let first = stop
      while (isBlank(view[first - 1])) first--
      if (first < stop) deletions.push({ start: first, end: stop, text: '', joins: first })
      checkedTo = stop + 1
    }
  }
  return deletions
}

const LINES_ENDING_IN_BLANKS = /(?<![^\r\n])[^\r\n]*[ \t](?![^\r\n])/g

/** For a whole new text: trims the lines that the old text does not have. */
export function trimNewLines(text: string, oldText: string): string {
  const kept = new Set(oldText.match(LINES_ENDING_IN_BLANKS))
  return text.replace(LINES_ENDING_IN_BLANKS, (line) => (kept.has(line) ? line : line.replace(/(?<![ \t])[ \t]+$/, '')))
}
