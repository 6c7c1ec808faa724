import { readFile } from 'node:fs/promises'
import { codeOf, UserError } from '../support/errors'
import { hash } from '../support/hash'
import type { Differ } from '../text/diff/differ'
import { locate, lookAt, modeOf } from '../workspace/disk'
import { changesNothing, isSameContent, type Change, type Tree } from './change'
import { MAX_FILE_BYTES } from './file-rules'
import type { FileContent } from './types'

/** Null: no file. Throws UserError for what is there but is no readable file. */
export type ReadFile = (path: string) => Promise<FileContent | null>

export const readerOf =
  (root: string, overlay?: Tree): ReadFile =>
  async (path) => {
    const staged = overlay?.get(path)
    if (staged !== undefined) return staged
    try {
      const stats = lookAt(root, path)
      if (!stats) return null
      if (!stats.isFile()) throw new UserError(`${path} is now a ${stats.isDirectory() ? 'folder' : 'link or device'}.`)
      if (stats.size > MAX_FILE_BYTES) throw new UserError(`${path} has grown too large to change.`)
      const bytes = await readFile(locate(root, path))
      return { bytes, hash: await hash(bytes), mode: modeOf(stats) }
    } catch (error) {
      if (codeOf(error) === undefined) throw error
      throw new UserError(`${path} cannot be read (${codeOf(error)}).`, { cause: error })
    }
  }

export const withBytes = async (content: FileContent, bytes: Buffer): Promise<FileContent> => ({
  bytes,
  hash: await hash(bytes),
  mode: content.mode,
})

/** The change merged onto the files as they are, or as it was with a `conflict`. The same object if nothing moved. */
export async function rebase(change: Change, read: ReadFile, differ: Differ): Promise<Change> {
  try {
    const merged = await mergeOnto(change, read, differ)
    return merged.conflict === undefined ? merged : { ...merged, conflict: undefined }
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return change.conflict === error.message ? change : { ...change, conflict: error.message }
  }
}

async function mergeOnto(change: Change, read: ReadFile, differ: Differ): Promise<Change> {
  const { path, movedFrom, before, after, encoding } = change
  if (movedFrom !== undefined && (await read(path))) throw new UserError(`${path} now exists.`)
  const source = movedFrom ?? path
  const present = await read(source)
  if (isSameContent(present, before)) return change
  if (!present) throw new UserError(`${source} does not exist any more.`)
  if (!after && present.hash === before?.hash) return { ...change, before: present }
  if (!after) throw new UserError(`${path} has changed, and deleting it would lose that change.`)
  if (!before) throw new UserError(`${path} now exists.`)

  const bytes = await differ.merge({ path, base: before.bytes, ours: after.bytes, theirs: present.bytes, encoding })
  if (!bytes) throw new UserError(`${source} is now different in the lines that this edit changes.`)
  const mode = after.mode === undefined || after.mode === before.mode ? present.mode : after.mode
  const merged = { ...change, before: present, after: await withBytes({ ...after, mode }, bytes) }
  if (changesNothing(merged)) throw new UserError(`${path} already holds this change.`)
  return merged
}
