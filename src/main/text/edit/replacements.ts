import { LF } from '../folded'
import type { Range } from '../lines'
import { byteOffsets, differences } from './differences'
import { inFormOf } from './escapes'
import type { Found, Match } from './match'
import { curl, curledKinds, withDirections } from './quotes'

/** A range of the view and its new text, with LF for every line end. */
export interface Replacement extends Range {
  text: string
  /** An offset in the line whose end the text's new lines take. */
  joins: number
}

/** Gives each part of the new text in the form that the file has at this match. */
function stylist(view: Buffer, { matchKind, edit }: Found, match: Match): (start: number, end: number) => string {
  const matched = (): string => view.toString('utf8', match.start, match.end)
  if (matchKind === 'escapes') {
    const restyle = inFormOf(matched())
    return (start, end) => restyle(edit.newText.slice(start, end))
  }
  if (matchKind !== 'quotes') return (start, end) => edit.newText.slice(start, end)
  const previous = view.toString('utf8', Math.max(0, match.start - 4), match.start).at(-1)
  const curled = curl(edit.newText, curledKinds(matched()), previous)
  return (start, end) => curled.slice(start, end)
}

/** Deleting whole lines takes the last one's end too, unless the next match begins with it. */
function deletion(view: Buffer, { start, end }: Match, next: Match | undefined): Replacement {
  const wholeLines = (start === 0 || view[start - 1] === LF) && view[end - 1] !== LF && view[end] === LF
  return { start, end: wholeLines && next?.start !== end ? end + 1 : end, text: '', joins: start }
}

/** The least that must change at each match. What the old and new text share is left as the file has it. */
export function replacementsOf(view: Buffer, found: Found): Replacement[] {
  const { matchKind, edit, matches } = found
  if (edit.newText === '') return matches.map((match, index) => deletion(view, match, matches[index + 1]))

  // A closing quote of the file is never kept as an opening one.
  const compared = (text: string): string => (matchKind === 'quotes' ? withDirections(text) : text)
  const inBytes = byteOffsets(edit.oldText)
  const parts = differences(compared(edit.oldText), compared(edit.newText)).map((part) => ({
    ...part,
    oldStart: inBytes(part.oldStart),
    oldEnd: inBytes(part.oldEnd),
  }))

  return matches.flatMap((match) => {
    const styled = stylist(view, found, match)
    return parts.map(({ oldStart, oldEnd, newStart, newEnd }) => {
      const [start, end] = [match.locate(oldStart), match.locate(oldEnd)]
      const addedBelow = start === end && start > match.start && view[start - 1] === LF
      return { start, end, text: styled(newStart, newEnd), joins: addedBelow ? start - 1 : start }
    })
  })
}
