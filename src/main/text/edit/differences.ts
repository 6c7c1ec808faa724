import { diffArrays } from 'diff'

/** A part of the old text and what stands for it in the new one, as string offsets. Ends are not included. */
export interface Difference {
  oldStart: number
  oldEnd: number
  newStart: number
  newEnd: number
}

const LINES = /[^\n]*\n|[^\n]+/g
// An escape is never split, since it may stand for one character of the file.
const WORDS = /\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}|\w+|[ \t]+|[^]/giu
const FILLER = /[\s()[\]{},;:.=]/g

/** Past this, a stretch counts as rewritten whole. The cost of a diff grows with its square. */
const MAX_EDIT_LENGTH = 1000

const lengthOf = (tokens: string[]): number => tokens.reduce((sum, token) => sum + token.length, 0)

/** All but a common start and end, as removed and added. */
function rewritten(before: string[], after: string[]): { value: string[]; removed?: boolean; added?: boolean }[] {
  const shortest = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shortest && before[head] === after[head]) head++
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  return [
    { value: before.slice(0, head) },
    { value: before.slice(head, before.length - tail), removed: true },
    { value: after.slice(head, after.length - tail), added: true },
  ]
}

function differencesBy(pattern: RegExp, oldText: string, newText: string, within: Difference): Difference[] {
  if (within.oldStart === within.oldEnd || within.newStart === within.newEnd) return [within]
  const before: string[] = oldText.slice(within.oldStart, within.oldEnd).match(pattern) ?? []
  const after: string[] = newText.slice(within.newStart, within.newEnd).match(pattern) ?? []

  const parts = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH }) ?? rewritten(before, after)

  const found: Difference[] = []
  let [oldAt, newAt] = [within.oldStart, within.newStart]
  let open: Difference | undefined
  for (const part of parts) {
    if (!part.added && !part.removed) open = undefined
    else if (!open) found.push((open = { oldStart: oldAt, oldEnd: oldAt, newStart: newAt, newEnd: newAt }))
    if (!part.added) oldAt += lengthOf(part.value)
    if (!part.removed) newAt += lengthOf(part.value)
    if (open) [open.oldEnd, open.newEnd] = [oldAt, newAt]
  }
  return found
}

/** The pairs of lines in a stretch that has as many before as after. */
function pairedLines(oldText: string, newText: string, within: Difference): Difference[] | undefined {
  const before = oldText.slice(within.oldStart, within.oldEnd).match(LINES) ?? []
  const after = newText.slice(within.newStart, within.newEnd).match(LINES) ?? []
  if (before.length !== after.length) return undefined
  let [oldAt, newAt] = [within.oldStart, within.newStart]
  return before.map((line, index) => ({
    oldStart: oldAt,
    oldEnd: (oldAt += line.length),
    newStart: newAt,
    newEnd: (newAt += after[index]?.length ?? 0),
  }))
}

/** Blanks and brackets recur in any text. Lines that were rewritten in place must not give up their ends for those. */
function changedWords(oldText: string, newText: string, lines: Difference): Difference[] {
  const removedBy = (parts: Difference[]): string =>
    parts.map(({ oldStart, oldEnd }) => oldText.slice(oldStart, oldEnd)).join('')
  const lossOf = (parts: Difference[]): number => removedBy(parts).replace(FILLER, '').length

  const acrossLines = differencesBy(WORDS, oldText, newText, lines)
  if (!removedBy(acrossLines).includes('\n')) return acrossLines
  const inPlace = pairedLines(oldText, newText, lines)?.flatMap((pair) => differencesBy(WORDS, oldText, newText, pair))
  return inPlace && lossOf(inPlace) <= lossOf(acrossLines) ? inPlace : acrossLines
}

/** What two texts do not share. Lines are compared first, so that a line that stays keeps its own end. */
export function differences(oldText: string, newText: string): Difference[] {
  if (oldText === newText) return []
  const whole = { oldStart: 0, oldEnd: oldText.length, newStart: 0, newEnd: newText.length }
  return differencesBy(LINES, oldText, newText, whole).flatMap((lines) => changedWords(oldText, newText, lines))
}

/** Turns rising string offsets of `text` into offsets of its UTF-8 bytes. */
export function byteOffsets(text: string): (offset: number) => number {
  let [read, bytes] = [0, 0]
  return (offset) => {
    bytes += Buffer.byteLength(text.slice(read, offset))
    read = offset
    return bytes
  }
}
