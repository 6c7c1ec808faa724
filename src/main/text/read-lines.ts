import { viewOf } from './folded'
import { countLineEnds, lineEnd, numbered, shownLine } from './lines'
import { sourceOf } from './source'

/** One answer never takes more of the model's context than this. */
export const MAX_PAGE_CHARACTERS = 200_000

export interface PageJob {
  bytes: Buffer
  encoding?: string
  /** From 1. */
  first: number
  limit: number
}

export interface Page {
  /** Numbered lines. */
  text: string
  /** One less than `first` when no line is shown. */
  last: number
  total: number
  cutLines: number[]
  hasCrlf: boolean
}

export function readLines({ bytes, encoding, first, limit }: PageJob): Page {
  const { utf8 } = sourceOf(bytes, encoding)
  const view = viewOf(utf8).bytes
  let [at, line] = [0, 1]
  for (; line < first && at < view.length; line++) at = lineEnd(view, at) + 1

  const rows: string[] = []
  const cutLines: number[] = []
  for (let size = 0; rows.length < limit && size < MAX_PAGE_CHARACTERS && at < view.length; line++) {
    const end = lineEnd(view, at)
    const { text, cut } = shownLine(view, { start: at, end })
    if (cut) cutLines.push(line)
    rows.push(numbered(line, text))
    size += text.length
    at = end + 1
  }
  // The last byte ends the last line, whether or not it is a line end.
  const rest = at < view.length ? countLineEnds(view, at, view.length - 1) + 1 : 0
  const hasCrlf = view.length < utf8.length
  return { text: rows.join('\n'), last: first + rows.length - 1, total: line - 1 + rest, cutLines, hasCrlf }
}
