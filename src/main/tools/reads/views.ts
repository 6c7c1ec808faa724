import type { FileContent } from '../../history/file-content'
import type { ContentHash } from '../../support/hash'
import type { LineRange } from './line-ranges'

/** What an agent knows of one file. */
export interface SeenFile {
  hash: ContentHash
  /** Kept so that a change can be told as a diff, until the room is needed. */
  content?: FileContent
  encoding?: string
  /** Empty when all of it was seen. */
  unseen: readonly LineRange[]
  /** The file's size, times and inode when it last matched, if those could be trusted. */
  stamp?: string
}

const MAX_KEPT_BYTES = 64 * 1024 * 1024

export const viewOfContent = (
  content: FileContent,
  encoding: string | undefined,
  unseen: readonly LineRange[],
): SeenFile => ({
  hash: content.hash,
  content,
  encoding,
  unseen,
})

/** Lets go of the bytes of the views that were set longest ago, down to a fixed total. */
export function releaseOldContents(views: Map<string, SeenFile>): void {
  let room = MAX_KEPT_BYTES
  for (const view of [...views.values()].reverse()) {
    const size = view.content?.bytes.length ?? 0
    if (size > room) view.content = undefined
    else room -= size
  }
}
