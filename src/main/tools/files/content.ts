import { closeSync, openSync, readFileSync, readSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { contentOf, type FileContent } from '../../history/file-content'
import type { FileState } from '../../history/file-state'
import type { Workspace } from '../../workspace/types'

/** Up to these sizes, doing the work at once is quicker than handing it to another thread. */
const READ_AT_ONCE_BYTES = 256 * 1024
const COMPARE_AT_ONCE_BYTES = 8 * 1024 * 1024

/** Null for anything but a file. */
export const storedContent = async (
  state: FileState,
  { contents }: Pick<Workspace, 'contents'>,
): Promise<FileContent | null> =>
  state?.kind === 'file' ? { bytes: await contents.read(state.hash), hash: state.hash, mode: state.mode } : null

function isOnDisk(absolute: string, bytes: Buffer): boolean {
  const chunk = Buffer.allocUnsafe(Math.min(bytes.length + 1, 64 * 1024))
  const file = openSync(absolute, 'r')
  try {
    for (let at = 0; ;) {
      const length = readSync(file, chunk, 0, chunk.length, at)
      if (length === 0) return at === bytes.length
      if (!chunk.subarray(0, length).equals(bytes.subarray(at, (at += length)))) return false
    }
  } finally {
    closeSync(file)
  }
}

/** A regular file's content. Where it equals `known`, it is neither copied nor hashed again. */
export async function loadContent(
  absolute: string,
  stats: { size: number | bigint; mode: number | bigint },
  known?: FileContent,
): Promise<FileContent> {
  const [size, mode] = [Number(stats.size), Number(stats.mode) & 0o7777]
  if (known?.bytes.length === size && size <= COMPARE_AT_ONCE_BYTES && isOnDisk(absolute, known.bytes)) {
    return { ...known, mode }
  }
  const bytes = size <= READ_AT_ONCE_BYTES ? readFileSync(absolute) : await readFile(absolute)
  return known?.bytes.equals(bytes) ? { ...known, mode } : contentOf(bytes, mode)
}
