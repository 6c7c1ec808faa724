import { hash, type ContentHash } from '../support/hash'
import type { StoredFile } from './file-state'

/** A file that has been loaded. */
export interface FileContent {
  bytes: Buffer
  hash: ContentHash
  /** Permission bits. Unset for a file that is yet to be created. */
  mode?: number
}

/** Travels beside a change, with the contents that history may not hold yet. */
export type ContentBytes = ReadonlyMap<ContentHash, Buffer>

export const contentOf = async (bytes: Buffer, mode?: number): Promise<FileContent> => ({
  bytes,
  hash: await hash(bytes),
  mode,
})

export const stateOf = (content: FileContent | null): StoredFile | null =>
  content && { kind: 'file', hash: content.hash, size: content.bytes.length, mode: content.mode }

export const bytesByHash = (...contents: (FileContent | null)[]): ContentBytes =>
  new Map(contents.flatMap((content) => (content ? [[content.hash, content.bytes]] : [])))
