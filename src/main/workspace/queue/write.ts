import * as fs from 'node:fs'
import { promisify } from 'node:util'
import { isFolder, isLeaf, type StoredFile, type UnstoredFile } from '../../history/file-state'
import { byPath, parentOf } from '../../history/project-path'
import { codeOf } from '../../support/errors'
import { locate, lookAt, modeOf, nativeOf, nearestRealFolder, type NativePath } from '../disk'
import { StaleFileError, writeFailure } from '../errors'
import { isUnstoredFile, openPlain, SMALL_BYTES } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { checkFor, OWNER_BITS } from './compare'
import type { PlannedWrite } from './write-plan'

const MOST_DESCRIPTORS = 500

const flush = promisify(fs.fsync)

/** Gives the bytes of a file that is to be written. */
export type BytesOf = (file: StoredFile) => Promise<Buffer>

/** Puts the new file or link together under the step's temporary name, and flushes it. */
export async function stage(
  { root }: TrackedProject,
  { path, temp, after, method }: PlannedWrite,
  bytesOf: BytesOf,
): Promise<void> {
  if (method === 'in-place' || method === 'twin' || (after?.kind !== 'file' && after?.kind !== 'link')) return
  const bytes = after.kind === 'file' ? await bytesOf(after) : Buffer.alloc(0)
  if (nearestRealFolder(root, temp) !== parentOf(temp)) throw new StaleFileError(path)
  if (after.kind === 'link') return fs.symlinkSync(nativeOf(after.target), locate(root, temp))

  const file = fs.openSync(locate(root, temp), 'wx', after.mode === undefined ? 0o666 : 0o600)
  try {
    if (bytes.length <= SMALL_BYTES) fs.writeFileSync(file, bytes)
    else await promisify(fs.writeFile)(file, bytes)
    const [old, made] = [lookAt(root, path), fs.fstatSync(file)]
    if (old?.isFile() && old.nlink === 1 && (old.uid !== made.uid || old.gid !== made.gid))
      fs.fchownSync(file, old.uid, old.gid)
    if (after.mode !== undefined && after.mode !== modeOf(made)) fs.fchmodSync(file, after.mode)
    await flush(file)
  } finally {
    fs.closeSync(file)
  }
}

/** Checks that the path is as `before` says and changes it, with no `await` between the two. */
export async function perform(
  project: TrackedProject,
  step: PlannedWrite,
  bytesOf: BytesOf,
  onChanging?: () => void,
): Promise<void> {
  const { path, before, after, method } = step
  if (method === 'twin') return onChanging?.()
  if (method === 'vacated') return perform(project, { ...step, before: null, method: 'replace' }, bytesOf, onChanging)
  const bytes = method === 'in-place' && after?.kind === 'file' ? await bytesOf(after) : undefined
  const check = await checkFor(project, path, before)

  if (!check() || nearestRealFolder(project.root, path) !== parentOf(path)) throw new StaleFileError(path)
  if (after?.kind === 'unstored') assertMovable(project.root, step, after)
  onChanging?.()
  if (bytes && after?.kind === 'file') await overwrite(project, path, bytes, after.mode)
  else if (before?.kind === 'file') await holdingOpen(locate(project.root, path), () => replace(project.root, step))
  else replace(project.root, step)
}

function assertMovable(root: string, { path, movedFrom = path }: PlannedWrite, file: UnstoredFile): void {
  if (!isUnstoredFile(lookAt(root, movedFrom), file)) throw new StaleFileError(movedFrom)
}

/**
 * Freeing a file's blocks takes far longer than a rename, and is done when its last name or descriptor goes. Holding
 * it open moves that work to another thread. Windows would not let an open file be replaced.
 */
async function holdingOpen(path: NativePath, work: () => void): Promise<void> {
  if (process.platform === 'win32') return work()
  const file = openPlain(path)
  try {
    work()
  } finally {
    const closed = new Promise((resolve) => fs.close(file, resolve))
    // The system gives the lowest free number, so a high one means that closing has fallen behind.
    if (file > MOST_DESCRIPTORS) await closed
  }
}

function replace(root: string, { path, temp, before, after, method, movedFrom = temp }: PlannedWrite): void {
  const at = locate(root, path)
  if (isLeaf(before) && !isLeaf(after)) fs.unlinkSync(at)
  if (isFolder(before) && !isFolder(after)) removeFolder(root, path)
  if (isLeaf(after)) fs.renameSync(locate(root, method === 'move' ? movedFrom : temp), at)
  if (after?.kind !== 'folder') return
  if (!isFolder(before)) fs.mkdirSync(at, after.mode === undefined ? 0o777 : after.mode | OWNER_BITS)
  if (after.mode !== undefined) fs.chmodSync(at, after.mode | OWNER_BITS)
}

function removeFolder(root: string, path: string): void {
  try {
    fs.rmdirSync(locate(root, path))
  } catch (error) {
    throw codeOf(error) === 'ENOTEMPTY' ? new StaleFileError(path) : error
  }
}

/** Cuts the file to length only afterwards, so that a torn write is always the new bytes laid over the old. */
export async function overwrite(
  { root }: TrackedProject,
  path: string,
  bytes: Buffer,
  mode: number | undefined,
): Promise<void> {
  const file = openPlain(locate(root, path), fs.constants.O_WRONLY)
  try {
    fs.writeFileSync(file, bytes)
    fs.ftruncateSync(file, bytes.length)
    if (mode !== undefined && mode !== modeOf(fs.fstatSync(file))) fs.fchmodSync(file, mode)
    await flush(file)
  } finally {
    fs.closeSync(file)
  }
}

type Side = 'before' | 'after'

/** Outermost first. */
function readOnlyFolders(steps: PlannedWrite[], side: Side): { path: string; mode: number }[] {
  return steps
    .flatMap(({ path, [side]: state }) =>
      state?.kind === 'folder' && state.mode !== undefined && ~state.mode & OWNER_BITS
        ? { path, mode: state.mode }
        : [],
    )
    .sort(byPath)
}

/** A folder whose mode someone else has changed keeps it. */
function changeFolderMode(root: string, path: string, from: number, to: number): void {
  const stats = lookAt(root, path)
  if (stats?.isDirectory() && ((stats.mode ^ from) & 0o777) === 0) fs.chmodSync(locate(root, path), to)
}

/** Opens the read-only folders that the steps change or remove, so that what is in them can be changed first. */
export function unsealFolders({ root }: TrackedProject, steps: PlannedWrite[]): void {
  for (const { path, mode } of readOnlyFolders(steps, 'before')) {
    try {
      changeFolderMode(root, path, mode, mode | OWNER_BITS)
    } catch (error) {
      throw writeFailure(path, error)
    }
  }
}

/** Gives read-only folders their exact mode, once nothing more is to be put in them. */
export function sealFolders({ root }: TrackedProject, steps: PlannedWrite[], side: Side): void {
  for (const { path, mode } of readOnlyFolders(steps, side).reverse()) {
    changeFolderMode(root, path, mode | OWNER_BITS, mode)
  }
}

/** Whether there was one. */
export function removeTemp({ root }: TrackedProject, { temp }: PlannedWrite): boolean {
  if (!lookAt(root, temp)) return false
  fs.unlinkSync(locate(root, temp))
  return true
}
