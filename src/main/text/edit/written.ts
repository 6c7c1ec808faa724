import { LF } from '../folded'
import type { Range } from '../lines'
import type { Replacement } from './replacements'

/** A range of the view that an edit wrote. It is empty where the edit only deleted. */
export interface Written extends Range {
  /** What it replaced began at the end of a line. */
  fromLineEnd: boolean
  /** What it replaced ended at the start of a line. */
  toLineStart: boolean
}

/** Where the earlier writes and these replacements of `view` lie once the replacements are made. Sorted. */
export function writtenAfter(view: Buffer, earlier: Written[], replacements: Replacement[]): Written[] {
  const result: Written[] = []
  let next = 0
  let shift = 0
  const carryUpTo = (offset: number): void => {
    for (let range = earlier[next]; range && range.end <= offset; range = earlier[++next]) {
      const floor = result.at(-1)?.end ?? 0
      result.push({ ...range, start: Math.max(floor, range.start + shift), end: Math.max(floor, range.end + shift) })
    }
  }
  for (const { start, end, text } of replacements) {
    carryUpTo(start)
    const length = Buffer.byteLength(text)
    result.push({
      start: start + shift,
      end: start + shift + length,
      fromLineEnd: start === view.length || view[start] === LF,
      toLineStart: end === 0 || view[end - 1] === LF,
    })
    shift += length - (end - start)
  }
  carryUpTo(Infinity)
  return result
}

/** Whether any of the sorted ranges holds a written byte. */
export function overlapsWritten(ranges: Range[], written: Written[]): boolean {
  const texts = written.filter(({ start, end }) => end > start)
  let next = 0
  return ranges.some(({ start, end }) => {
    while ((texts[next]?.end ?? Infinity) <= start) next++
    return (texts[next]?.start ?? Infinity) < end
  })
}
