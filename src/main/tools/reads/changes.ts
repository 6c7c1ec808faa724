import { isAscii, isUtf8 } from 'node:buffer'
import { lstatSync } from 'node:fs'
import { MAX_FILE_BYTES } from '../../review/file-rules'
import type { FileContent } from '../../history/file-content'
import type { WorkFolder } from '../../review/work-folder'
import { codeOf, isMissing, UserError } from '../../support/errors'
import { createDiffer } from '../../text/diff/differ'
import { isBinary } from '../../text/encoding'
import { settledStampOf } from '../../workspace/disk'
import { loadContent } from '../files/content'
import { hunksSeen } from './seen-hunks'
import type { SeenFile } from './views'

const MAX_DIFF_CHARACTERS = 8000

export const READ_AGAIN = 'The change cannot be shown here. Read the file again before you change it.'
export const WAS_DELETED = 'It was deleted or moved.'

/** What is at a read file's path now. A link that was put there is not followed, since it may lead to a denied file. */
export async function presentContent(
  folder: Pick<WorkFolder, 'locate' | 'resolve'>,
  path: string,
  view: SeenFile,
): Promise<FileContent | null | 'same' | 'unreadable'> {
  try {
    const absolute = folder.locate(path)
    const lookedAt = Date.now()
    const stats = lstatSync(absolute)
    const stamp = settledStampOf(stats, lookedAt) ?? undefined
    if (stamp !== undefined && stamp === view.stamp) return 'same'
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES || folder.resolve(path).path !== path) return 'unreadable'
    const content = await loadContent(absolute, stats, view.content)
    if (content.hash !== view.hash) return content
    view.stamp = stamp
    return 'same'
  } catch (error) {
    if (isMissing(error)) return null
    if (codeOf(error) !== undefined || error instanceof UserError) return 'unreadable'
    throw error
  }
}

/** The diff of the lines that the agent saw. Undefined where it would be too long, or could mislead. */
export async function diffSince(
  path: string,
  { content, encoding, unseen }: SeenFile,
  now: Buffer,
): Promise<ReturnType<typeof hunksSeen> | undefined> {
  if (!content || isBinary(now, encoding)) return undefined
  if (Math.abs(now.length - content.bytes.length) > MAX_DIFF_CHARACTERS * 4) return undefined
  // The file may have been converted, and the encoding that was named for it no longer hold.
  if (encoding !== undefined && isUtf8(now) && !(isAscii(now) && isUtf8(content.bytes))) return undefined
  const differ = createDiffer()
  try {
    const diff = hunksSeen(await differ.unified({ path, before: content.bytes, after: now, encoding }), unseen)
    return diff.text && diff.text.length <= MAX_DIFF_CHARACTERS ? diff : undefined
  } finally {
    await differ.close()
  }
}
