import type { Hunk, TextDiff } from '../../shared/diff'

/** A line of the old or the new text, from 1. A line that both share is named by its new number. */
export interface Place {
  side: 'old' | 'new'
  line: number
}

export const placeId = ({ side, line }: Place): string => `${side}-${line}`

export const isAt =
  (place: Place) =>
  (other: Place): boolean =>
    other.line === place.line && other.side === place.side

/** Where the lines that a hunk adds and removes begin and end. */
export function changedSpan(hunk: Hunk): { first: Place; last: Place } {
  const next = { old: hunk.oldStart, new: hunk.newStart }
  let first: Place | undefined
  let last: Place = { side: 'new', line: hunk.newStart }
  for (const [sign] of hunk.lines) {
    if (sign !== ' ') {
      const side = sign === '-' ? 'old' : 'new'
      last = { side, line: next[side] }
      first ??= last
    }
    if (sign !== '+') next.old++
    if (sign !== '-') next.new++
  }
  return { first: first ?? last, last }
}

/** Context lines count. */
export function hunkHolds(hunk: Hunk, { side, line }: Place): boolean {
  const [start, count] = side === 'old' ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines]
  return line >= start && line < start + count
}

/** The number of the same line on the given side or, where that lacks it, of the line that follows. */
export function lineOn(side: Place['side'], { hunks }: TextDiff, place: Place): number {
  if (place.side === side) return place.line
  let offset = 0
  for (const hunk of hunks) {
    const next = { old: hunk.oldStart + (hunk.oldLines ? 0 : 1), new: hunk.newStart + (hunk.newLines ? 0 : 1) }
    if (place.line < next[place.side]) break
    for (const [sign] of hunk.lines) {
      const isOnItsSide = sign !== (place.side === 'old' ? '+' : '-')
      if (isOnItsSide && next[place.side] === place.line) return next[side]
      if (sign !== '+') next.old++
      if (sign !== '-') next.new++
    }
    offset = next[side] - next[place.side]
  }
  return place.line + offset
}

const splitTexts = { old: new WeakMap<TextDiff, string[]>(), new: new WeakMap<TextDiff, string[]>() }

/** Split once, since it is asked for at each keystroke of a comment. */
export function linesOn(side: Place['side'], text: TextDiff): string[] {
  const lines = splitTexts[side].get(text) ?? (side === 'old' ? text.before : text.after).split('\n')
  splitTexts[side].set(text, lines)
  return lines
}
