import * as fs from 'node:fs'
import { promisify } from 'node:util'
import { isFolder, isLeaf, type StoredFile, type UnstoredFile } from '../../history/file-state'
import { byPath, parentOf } from '../../history/project-path'
import { codeOf } from '../../support/errors'
import { isHeld, whenReleased } from '../../support/held-files'
import { lookIn, reach } from '../access'
import { locate, lookUp, modeOf, nativeOf, nearestRealFolder, type NativePath } from '../disk'
import { StaleFileError, writeFailure } from '../errors'
import { isUnstoredFile, openIn, SMALL_BYTES } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { checkFor, needsRemovalFirst, OWNER_BITS } from './compare'
import { identityOf, noteWritingUntil } from './own-writes'
import type { PlannedWrite } from './write-plan'

const MOST_DESCRIPTORS = 500

/** Longer than it takes to get from noting a write in place to its last system call. */
const OVERWRITE_MS = 1000

const flush = promisify(fs.fsync)

/** Gives the bytes of a file that is to be written. */
export type BytesOf = (file: StoredFile) => Promise<Buffer>

const hasRealFolder = (project: TrackedProject, path: string): boolean =>
  reach(project, path, () => nearestRealFolder(project.root, path)) === parentOf(path)

/** Puts the new file or link together under the step's temporary name, flushes it, and gives its identity. */
export async function stage(
  project: TrackedProject,
  step: PlannedWrite,
  bytesOf: BytesOf,
): Promise<string | undefined> {
  return step.method === 'replace' || step.method === 'vacated' ? makeTemp(project, step, bytesOf) : undefined
}

async function makeTemp(
  project: TrackedProject,
  { path, temp, after, linksTo }: PlannedWrite,
  bytesOf: BytesOf,
  removed?: fs.Stats,
): Promise<string | undefined> {
  if (after?.kind !== 'file' && after?.kind !== 'link') return undefined
  const bytes = after.kind === 'file' && !linksTo ? await bytesOf(after) : Buffer.alloc(0)
  if (!hasRealFolder(project, temp)) throw new StaleFileError(path)
  const at = locate(project.root, temp)
  if (after.kind === 'link' || linksTo) {
    reach(project, temp, () => {
      if (after.kind === 'link') fs.symlinkSync(nativeOf(after.target), at)
      else if (linksTo) reach(project, linksTo, () => fs.linkSync(locate(project.root, linksTo), at))
    })
    return identityOf(reach(project, temp, () => fs.lstatSync(at)))
  }

  const file = reach(project, temp, () => fs.openSync(at, 'wx', after.mode === undefined ? 0o666 : 0o600))
  try {
    if (bytes.length <= SMALL_BYTES) fs.writeFileSync(file, bytes)
    else await promisify(fs.writeFile)(file, bytes)
    const [old, made] = [removed ?? lookIn(project, path), fs.fstatSync(file)]
    if (old?.isFile() && old.nlink === 1 && (old.uid !== made.uid || old.gid !== made.gid))
      fs.fchownSync(file, old.uid, old.gid)
    if (after.mode !== undefined && after.mode !== modeOf(made)) fs.fchmodSync(file, after.mode)
    await flush(file)
    return identityOf(made)
  } finally {
    fs.closeSync(file)
  }
}

/**
 * Checks that the path is as `before` says and changes it, with no `await` between the two. While another program holds
 * a file, both are done again. `onTouched` is called, once or more, when the path may no longer be as it was.
 */
export async function perform(
  project: TrackedProject,
  step: PlannedWrite,
  bytesOf: BytesOf,
  onTouched?: () => void,
): Promise<void> {
  const { path, before, after, method } = step
  if (method === 'twin') return onTouched?.()
  if (method === 'vacated') return perform(project, { ...step, before: null, method: 'replace' }, bytesOf, onTouched)
  if (method === 'remove-first' && isLeaf(after)) return removeThenWrite(project, step, bytesOf, onTouched)
  if (needsRemovalFirst(before, after)) {
    await perform(project, { ...step, after: null }, bytesOf, onTouched)
    return perform(project, { ...step, before: null }, bytesOf)
  }
  const bytes = method === 'in-place' && after?.kind === 'file' ? await bytesOf(after) : undefined
  const check = await checkFor(project, path, before)

  await whenReleased(() => {
    if (!check() || !hasRealFolder(project, path)) throw new StaleFileError(path)
    if (after?.kind === 'unstored') assertMovable(project, step, after)
    if (bytes && after?.kind === 'file') {
      onTouched?.()
      return overwrite(project, path, bytes, after.mode)
    }
    const work = (): void => replace(project, step, onTouched)
    return before?.kind === 'file' && method === 'replace' ? holdingOpen(project, path, work) : work()
  })
}

async function removeThenWrite(
  project: TrackedProject,
  step: PlannedWrite,
  bytesOf: BytesOf,
  onTouched?: () => void,
): Promise<void> {
  const old = lookIn(project, step.path)
  await perform(project, { ...step, after: null }, bytesOf, onTouched)
  await makeTemp(project, step, bytesOf, old)
  await perform(project, { ...step, before: null, method: 'replace' }, bytesOf)
  noteWritingUntil(project.history, lookIn(project, step.path)?.ctimeMs ?? 0)
}

function assertMovable(project: TrackedProject, { path, movedFrom = path }: PlannedWrite, file: UnstoredFile): void {
  if (!isUnstoredFile(lookIn(project, movedFrom), file)) throw new StaleFileError(movedFrom)
}

/**
 * Freeing a file's blocks takes far longer than a rename, and is done when its last name or descriptor goes. Holding
 * it open moves that work to another thread. Windows would not let an open file be replaced.
 */
async function holdingOpen(project: TrackedProject, path: string, work: () => void): Promise<void> {
  if (process.platform === 'win32') return work()
  const file = openIn(project, path)
  try {
    work()
  } finally {
    const closed = new Promise((resolve) => fs.close(file, resolve))
    // The system gives the lowest free number, so a high one means that closing has fallen behind.
    if (file > MOST_DESCRIPTORS) await closed
  }
}

function replace(project: TrackedProject, step: PlannedWrite, onTouched?: () => void): void {
  const { path, temp, before, after, method, movedFrom = temp } = step
  const at = locate(project.root, path)
  const change = (call: () => void): void =>
    reach(project, path, () => {
      call()
      onTouched?.()
    })
  if (before && !after) change(() => (isFolder(before) ? removeFolder(project.root, path) : fs.unlinkSync(at)))
  const source = method === 'move' ? movedFrom : temp
  if (isLeaf(after)) change(() => reach(project, source, () => renameOver(locate(project.root, source), at)))
  if (after?.kind !== 'folder') return
  const mode = after.mode === undefined ? undefined : after.mode | OWNER_BITS
  if (!isFolder(before)) change(() => fs.mkdirSync(at, mode))
  if (mode !== undefined) change(() => fs.chmodSync(at, mode))
}

/** Windows replaces no file that is read-only. */
function renameOver(from: NativePath, to: NativePath): void {
  const old = process.platform === 'win32' ? lookUp(to) : undefined
  if (!old?.isFile() || old.mode & 0o200) return fs.renameSync(from, to)
  fs.chmodSync(to, 0o666)
  try {
    fs.renameSync(from, to)
  } catch (error) {
    fs.chmodSync(to, modeOf(old))
    throw error
  }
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
  project: TrackedProject,
  path: string,
  bytes: Buffer,
  mode: number | undefined,
): Promise<void> {
  noteWritingUntil(project.history, Date.now() + OVERWRITE_MS)
  const file = openIn(project, path, fs.constants.O_WRONLY)
  try {
    fs.writeFileSync(file, bytes)
    fs.ftruncateSync(file, bytes.length)
    if (mode !== undefined && mode !== modeOf(fs.fstatSync(file))) fs.fchmodSync(file, mode)
    noteWritingUntil(project.history, fs.fstatSync(file).ctimeMs)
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
function changeFolderMode(project: TrackedProject, path: string, from: number, to: number): void {
  const stats = lookIn(project, path)
  if (stats?.isDirectory() && ((stats.mode ^ from) & 0o777) === 0) {
    reach(project, path, () => fs.chmodSync(locate(project.root, path), to))
  }
}

/** Opens the read-only folders that the steps change or remove, so that what is in them can be changed first. */
export function unsealFolders(project: TrackedProject, steps: PlannedWrite[]): void {
  for (const { path, mode } of readOnlyFolders(steps, 'before')) {
    try {
      changeFolderMode(project, path, mode, mode | OWNER_BITS)
    } catch (error) {
      throw writeFailure(path, error)
    }
  }
}

/** Gives read-only folders their exact mode, once nothing more is to be put in them. */
export function sealFolders(project: TrackedProject, steps: PlannedWrite[], side: Side): void {
  for (const { path, mode } of readOnlyFolders(steps, side).reverse()) {
    changeFolderMode(project, path, mode | OWNER_BITS, mode)
  }
}

/** Whether there was one. One that stays held is left, since it must not keep the rest from being put back. */
export async function removeTemp(project: TrackedProject, { temp }: PlannedWrite): Promise<boolean> {
  if (!lookIn(project, temp)) return false
  try {
    await whenReleased(() => reach(project, temp, () => fs.unlinkSync(locate(project.root, temp))))
  } catch (error) {
    if (!isHeld(error)) throw error
  }
  return true
}
