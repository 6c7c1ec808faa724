import { CR, LF, type Folded } from '../folded'
import type { Splice } from '../source'
import type { Replacement } from './replacements'

/** Gives the end of the line at rising offsets of the view. The last line, if it has none, takes the one above. */
function lineEndFinder(utf8: Buffer, view: Folded): (offset: number) => string {
  let searchedTo = -1
  let found = '\n'
  return (offset) => {
    if (offset <= searchedTo) return found
    const next = view.bytes.indexOf(LF, offset)
    searchedTo = next === -1 ? Infinity : next
    const at = next === -1 ? view.bytes.lastIndexOf(LF) : next
    if (at !== -1) found = utf8.toString('latin1', view.toSource(at), view.toSource(at + 1))
    return found
  }
}

/** A lone CR that came to stand before an LF would read as one line end with it, so the LF becomes CRLF. */
function keepLineEndsApart(utf8: Buffer, splices: Splice[]): void {
  let last: number | undefined
  splices.forEach((splice, index) => {
    if (splices[index - 1]?.end !== splice.start) last = utf8[splice.start - 1]
    if (last === CR && splice.bytes[0] === LF) splice.bytes = Buffer.concat([Buffer.of(CR), splice.bytes])
    last = splice.bytes.at(-1) ?? last
    const isFollowedByLf = splices[index + 1]?.start !== splice.end && utf8[splice.end] === LF
    if (last === CR && isFollowedByLf) splice.bytes = Buffer.concat([splice.bytes, Buffer.of(CR)])
  })
}

/** Places sorted replacements of the view in the text behind it, with that text's own line ends. */
export function toSplices(utf8: Buffer, view: Folded, replacements: Replacement[]): Splice[] {
  const lineEndAt = lineEndFinder(utf8, view)
  const splices = replacements.map(({ start, end, text, joins }) => ({
    start: view.toSource(start),
    end: view.toSource(end),
    bytes: Buffer.from(text.includes('\n') ? text.replaceAll('\n', lineEndAt(joins)) : text),
  }))
  keepLineEndsApart(utf8, splices)
  return splices
}
