import { closeSync, readFileSync, readSync, type Stats } from 'node:fs'
import { isFolder, type FileState } from '../../history/file-state'
import { hashSync } from '../../support/hash'
import { whenReleased } from '../../support/held-files'
import { lookIn } from '../access'
import { modeOf } from '../disk'
import { isUnstoredFile, linkTargetIn, openIn, readIn, SMALL_BYTES } from '../observe'
import type { TrackedProject } from '../tracked-project'
import type { PlannedWrite } from './write-plan'

const BLOCK_BYTES = 128 * 1024

const isWindows = process.platform === 'win32'

/** Stet needs these on a folder while it fills it. The exact mode is set last. Windows has one flag for all of them. */
export const OWNER_BITS = isWindows ? 0o666 : 0o700

/** No rename can swap a folder and a file. To Windows, a link may be a folder too. */
export const needsRemovalFirst = (before: FileState, after: FileState): boolean =>
  before !== null &&
  after !== null &&
  (isFolder(before) !== isFolder(after) || (isWindows && (before.kind === 'link' || after.kind === 'link')))

/**
 * Gives a synchronous check that `state` is what is on disk, so that no `await` need come between it and a write.
 * The check gives what it found, or false.
 */
export async function checkFor(
  project: TrackedProject,
  path: string,
  state: FileState,
): Promise<() => { stats?: Stats } | false> {
  const { contents } = project.history
  const large = state?.kind === 'file' && state.size > SMALL_BYTES ? await contents.read(state.hash) : undefined

  function matches(stats: Stats | undefined): boolean {
    if (!state || !stats) return !state && !stats
    switch (state.kind) {
      case 'folder':
        return stats.isDirectory() && (state.mode === undefined || ((state.mode ^ modeOf(stats)) & ~OWNER_BITS) === 0)
      case 'link':
        return stats.isSymbolicLink() && linkTargetIn(project, path) === state.target
      case 'file':
        if (!stats.isFile() || stats.size !== state.size || (state.mode ?? modeOf(stats)) !== modeOf(stats))
          return false
        return reading(openIn(project, path), (file) =>
          large ? holds(file, large) : hashSync(readFileSync(file)) === state.hash,
        )
      case 'unstored':
        return isUnstoredFile(stats, state)
    }
  }

  return () => {
    const stats = lookIn(project, path)
    return matches(stats) && { stats }
  }
}

function reading(descriptor: number, check: (descriptor: number) => boolean): boolean {
  try {
    return check(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Comparing is many times faster than hashing, and needs no copy of the whole file. */
function holds(descriptor: number, expected: Buffer): boolean {
  const block = Buffer.allocUnsafe(BLOCK_BYTES)
  for (let offset = 0; ;) {
    const count = readSync(descriptor, block)
    if (count === 0) return offset === expected.length
    if (!block.subarray(0, count).equals(expected.subarray(offset, (offset += count)))) return false
  }
}

/**
 * How far a step got. `overtaken`: someone else has changed the path since. `either`: the step changes only the bits
 * of a folder's mode that are set last.
 */
export type Progress = { is: 'undone' | 'overtaken' } | { is: 'done' | 'torn' | 'either'; left: FileState | Buffer }

export async function progressOf(
  project: TrackedProject,
  { path, before, after, method }: PlannedWrite,
): Promise<Progress> {
  const isAt = async (state: FileState): Promise<boolean> =>
    Boolean(await whenReleased(await checkFor(project, path, state)))
  if (await isAt(after))
    return { is: isFolder(after) && isFolder(before) && (await isAt(before)) ? 'either' : 'done', left: after }
  if (await isAt(before)) return { is: 'undone' }

  const isSwap = needsRemovalFirst(before, after)
  const isInPlace = method === 'in-place' || method === 'twin'
  if ((isSwap || (method !== 'replace' && !isInPlace)) && (await isAt(null))) return { is: 'torn', left: null }
  if (isInPlace && before?.kind === 'file' && after?.kind === 'file' && lookIn(project, path)?.isFile()) {
    const { contents } = project.history
    const [old, next] = [await contents.read(before.hash), await contents.read(after.hash)]
    const found = await readIn(project, path)
    if (found && (isOverlaid(found, next, old) || isOverlaid(found, old, next))) return { is: 'torn', left: found }
  }
  return { is: 'overtaken' }
}

/** Whether `found` is what writing `top` over `bottom` leaves when it is cut short. */
function isOverlaid(found: Buffer, top: Buffer, bottom: Buffer): boolean {
  let written = 0
  while (written < found.length && found[written] === top[written]) written++
  return found.subarray(written).equals(bottom.subarray(written))
}
