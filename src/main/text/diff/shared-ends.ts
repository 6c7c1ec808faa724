import { encodingOf, SNIFFED_BYTES, UTF8 } from '../encoding'
import { isNotebookPath } from '../notebook/notebook'
import { longestRun } from './edits'
import type { KeptInput } from './kept-file'

const LINE_FEED = 0x0a

/**
 * An input with the same counts of changed lines, but without the lines that both texts start and end with, so that a
 * small edit of a huge file is quick to count. The first lines stay, since they tell what kind of file it is.
 */
export function withoutSharedEnds(input: KeptInput): KeptInput {
  const { path, sides, regions, encoding } = input
  const { base, proposed, kept } = sides
  if (!base || !proposed || kept !== proposed || regions || isNotebookPath(path)) return input
  const [before, after] = [base.bytes, proposed.bytes]
  if ([before, after].some((bytes) => encodingOf(bytes, encoding).name !== UTF8)) return input

  const most = Math.min(before.length, after.length)
  const head = longestRun(most, (from, to) => before.subarray(from, to).equals(after.subarray(from, to)))
  const ending = (bytes: Buffer, from: number, to: number): Buffer =>
    bytes.subarray(bytes.length - to, bytes.length - from)
  const tail = longestRun(most - head, (from, to) => ending(before, from, to).equals(ending(after, from, to)))

  const changedFrom = before.subarray(0, head).lastIndexOf(LINE_FEED) + 1
  const openingEnd = Math.min(before.indexOf(LINE_FEED, SNIFFED_BYTES) + 1 || Infinity, changedFrom)
  const sharedEnd = ending(before, 0, Math.max(Math.min(tail, most - SNIFFED_BYTES), 0))
  const dropped = sharedEnd.length - (sharedEnd.indexOf(LINE_FEED) + 1 || sharedEnd.length)
  const cut = (bytes: Buffer): Buffer =>
    Buffer.concat([bytes.subarray(0, openingEnd), bytes.subarray(changedFrom, bytes.length - dropped)])
  const changed = { ...proposed, bytes: cut(after) }
  return { ...input, sides: { base: { ...base, bytes: cut(before) }, proposed: changed, kept: changed } }
}
