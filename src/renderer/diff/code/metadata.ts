import { processFile, type FileContents, type FileDiffMetadata } from '@pierre/diffs'
import type { TextDiff } from '../../../shared/diff'
import { layOutHunks } from './large-diff'

/** Past this many characters only the hunks are parsed and coloured, until the person expands the context. */
const WHOLE_TEXT_LIMIT = 30_000
/** Past this many lines of hunks, old and new lines are paired by position instead of by likeness. */
const LINE_MATCHING_LIMIT = 1000

/** The HTML parser would drop a NUL without a trace. */
const drawable = (text: string): string => (text.includes('\0') ? text.replaceAll('\0', '␀') : text)

export function filesOf({ before, after }: TextDiff): { oldFile: FileContents; newFile: FileContents } {
  return { oldFile: { name: 'file', contents: drawable(before) }, newFile: { name: 'file', contents: drawable(after) } }
}

function parse(text: TextDiff): FileDiffMetadata {
  const hunks = text.hunks.map(
    (hunk) => `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}\n`,
  )
  const isWhole = !text.hunksOnly && Math.max(text.before.length, text.after.length) <= WHOLE_TEXT_LIMIT
  const metadata = processFile(drawable(`--- file\n+++ file\n${hunks.join('')}`), {
    isGitDiff: false,
    throwOnError: true,
    ...(isWhole && filesOf(text)),
  })
  if (!metadata) throw new Error('The diff could not be drawn.')
  return metadata
}

/** Hands the core's hunks to the library, so that it computes none of its own. */
export function toMetadata(text: TextDiff, lang: string, cacheKey: string): FileDiffMetadata {
  const isLarge = text.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0) > LINE_MATCHING_LIMIT
  const metadata = isLarge
    ? layOutHunks(text.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(drawable) })))
    : parse(text)
  const type = text.hunksOnly || (text.before && text.after) ? 'change' : text.after ? 'new' : 'deleted'
  return { ...metadata, type, lang, cacheKey }
}
