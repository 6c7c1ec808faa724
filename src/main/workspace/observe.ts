import { closeSync, constants, fstatSync, openSync, readFile, readFileSync, readSync, type Stats } from 'node:fs'
import { promisify } from 'node:util'
import type { Packed } from '../history/contents'
import { isSameState, type FileState, type StoredFile, type UnstoredFile } from '../history/file-state'
import { codeOf, isMissing } from '../support/errors'
import { reach, reachInto, type Place } from './access'
import { linkTargetOf, locate, modeOf, type NativePath } from './disk'
import type { TrackedProject } from './tracked-project'

const MB = 1024 * 1024

/** The largest file that history stores: one that ignore rules exclude, an ordinary one, one that a tool changed. */
export const SIZE_LIMITS = { ignored: MB - 1, ordinary: 20 * MB, pinned: 256 * MB }

/** Up to this size a file is read or written faster than the work could be handed to another thread. */
export const SMALL_BYTES = MB

export const isDenied = (error: unknown): boolean => ['EACCES', 'EPERM', 'EBUSY'].includes(codeOf(error) ?? '')

/** A file may have become a link or a pipe since it was looked at. Neither is followed or waited for. */
export const openPlain = (path: NativePath, access: number = constants.O_RDONLY): number =>
  openSync(path, access | constants.O_NOFOLLOW | constants.O_NONBLOCK)

export const openIn = (place: Place, path: string, access?: number): number =>
  reachInto(place, path, () => openPlain(locate(place.root, path), access))

/** Undefined when what is there is no longer a regular file. */
export const readPlain = (path: NativePath): Promise<Buffer | undefined> => readOpened(() => openPlain(path))

export const readIn = (place: Place, path: string): Promise<Buffer | undefined> => readOpened(() => openIn(place, path))

async function readOpened(open: () => number): Promise<Buffer | undefined> {
  let descriptor: number | undefined
  try {
    descriptor = open()
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) return undefined
    return stats.size <= SMALL_BYTES ? readFileSync(descriptor) : await promisify(readFile)(descriptor)
  } catch (error) {
    if (isMissing(error) || codeOf(error) === 'ELOOP') return undefined
    throw error
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** How opening or reading fails when a link, a folder, a pipe or a socket has taken a file's place. */
const NO_FILE_CODES = ['ELOOP', 'EISDIR', 'ESPIPE', 'ENXIO']

/**
 * For a file that was looked at already, which saves most calls. False when it is no longer a file of that size.
 * `into` needs room for one more byte.
 */
export function readSized(path: NativePath, size: number, into: Buffer, at: number): boolean {
  let descriptor: number | undefined
  try {
    descriptor = openPlain(path)
    return readSync(descriptor, into, at, size + 1, 0) === size
  } catch (error) {
    if (isMissing(error) || isDenied(error) || NO_FILE_CODES.includes(codeOf(error) ?? '')) return false
    throw error
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

export const linkTargetIn = (place: Place, path: string): string =>
  reach(place, path, () => linkTargetOf(locate(place.root, path)))

export const storedFileOf = (stats: Stats, hash: string, size: number): StoredFile => ({
  kind: 'file',
  hash,
  size,
  mode: modeOf(stats),
  ...(stats.nlink > 1 && { inode: stats.ino }),
})

export const unstoredFileOf = (stats: Stats, reason: UnstoredFile['reason']): UnstoredFile => ({
  kind: 'unstored',
  reason,
  size: stats.size,
  mode: modeOf(stats),
  modifiedMs: stats.mtimeMs,
})

/** Size, time and mode are all that history knows of such a file. */
export const isUnstoredFile = (stats: Stats | undefined, state: UnstoredFile): boolean =>
  stats?.isFile() === true && isSameState(unstoredFileOf(stats, state.reason), state)

export interface Observation {
  state: FileState
  /** To be saved before anything refers to the state. */
  packed?: Packed
}

/** Reads what `stats` describes. Pipes, sockets and devices count as nothing. Undefined when it changed meanwhile. */
export async function observe(
  project: TrackedProject,
  path: string,
  stats: Stats | undefined,
  sizeLimit: number,
): Promise<Observation | undefined> {
  if (stats?.isDirectory()) return { state: { kind: 'folder', mode: modeOf(stats) } }
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return { state: null }
  if (stats.size > sizeLimit) return { state: unstoredFileOf(stats, 'large') }
  try {
    if (stats.isSymbolicLink()) return { state: { kind: 'link', target: linkTargetIn(project, path) } }
    const bytes = await readIn(project, path)
    const packed = bytes && (await project.history.contents.pack(bytes))
    return bytes && packed && { state: storedFileOf(stats, packed.hash, bytes.length), packed }
  } catch (error) {
    if (isDenied(error)) return { state: unstoredFileOf(stats, 'unreadable') }
    if (isMissing(error) || codeOf(error) === 'EINVAL') return undefined
    throw error
  }
}
