import { UserError } from '../support/errors'
import { byteOffsets, differences } from './edit/differences'
import { toSplices } from './edit/line-ends'
import { foldLineEnds, isInvalidUtf8, unfitCharacter } from './encoding'
import { LF, viewOf } from './folded'
import { sourceOf, spliceSource } from './source'

const STAND_IN = '\ufffd'

/** Turns rising offsets of the decoded view into offsets of its bytes, which need not be valid UTF-8. */
function placesIn(view: Buffer, text: string): (offset: number) => number {
  let [read, at] = [0, 0]
  // A stand-in is one to three bytes that decode to nothing better.
  const standInLength = (): number =>
    [3, 2].find((length) => at + length <= view.length && view.toString('utf8', at, at + length) === STAND_IN) ?? 1
  return (offset) => {
    text
      .slice(read, offset)
      .split(STAND_IN)
      .forEach((part, index) => {
        if (index > 0) at += standInLength()
        at += Buffer.byteLength(part)
      })
    read = offset
    return at
  }
}

/** Gives a file the text view `newView`, changing only what differs. Throws UserError for text that it cannot hold. */
export function spliceView(bytes: Buffer, newView: string, encoding?: string): Buffer {
  const source = sourceOf(bytes, encoding)
  const view = viewOf(source.utf8)
  const [oldText, newText] = [view.bytes.toString(), foldLineEnds(newView)]
  const place = placesIn(view.bytes, oldText)
  const replacements = differences(oldText, newText).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [start, end] = [place(oldStart), place(oldEnd)]
    const addedBelow = start === end && view.bytes[start - 1] === LF
    return { start, end, text: newText.slice(newStart, newEnd), joins: addedBelow ? start - 1 : start }
  })

  const { name } = source.encoding
  const added = replacements.map(({ text }) => text).join('')
  const isSafeInAnyEncoding =
    Buffer.byteLength(added) === added.length && replacements.every(({ start }) => (view.bytes[start - 1] ?? 0) < 0x80)
  if (isInvalidUtf8(bytes, encoding) && !isSafeInAnyEncoding) {
    throw new UserError(
      'This file is not valid UTF-8, so only ASCII text away from its other characters can be changed here. Ask the agent to read it with its encoding.',
    )
  }
  const character = unfitCharacter(added, name)
  if (character !== undefined) {
    throw new UserError(`This file is in ${name}, which cannot hold ${JSON.stringify(character)}. Take that out.`)
  }
  const result = spliceSource(source, toSplices(source.utf8, view, replacements))
  if (!result) throw new UserError(`This file is not valid ${name}, so it cannot be changed safely here.`)
  return result.bytes
}

/**
 * Gives a file this text, line ends included, and copies the bytes of all that stays. Undefined when the file is not
 * valid in its encoding.
 */
export function spliceText(bytes: Buffer, newText: string, encoding?: string): Buffer | undefined {
  const source = sourceOf(bytes, encoding)
  const oldText = source.utf8.toString()
  const place = byteOffsets(oldText)
  const splices = differences(oldText, newText).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: place(oldStart),
    end: place(oldEnd),
    bytes: Buffer.from(newText.slice(newStart, newEnd)),
  }))
  return spliceSource(source, splices)?.bytes
}
