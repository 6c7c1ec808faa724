import { accessSync, constants } from 'node:fs'
import type { FileState } from '../../history/file-state'
import { parentOf } from '../../history/project-path'
import { isMissing } from '../../support/errors'
import { hashSync } from '../../support/hash'
import { createYielder } from '../../support/yielding'
import { locate } from '../../workspace/disk'
import { isDenied, readPlain } from '../../workspace/observe'
import type { TrackedProject } from '../../workspace/tracked-project'
import { fingerprintFrom, termOf } from '../fingerprint'
import type { DraftStates, Fingerprint } from '../types'
import { overridesOf } from './overrides'
import { fileAt, isUnreadable, type ProjectFile, type Snapshot } from './snapshot'

/** The file's state, if it is known here or history's stat cache vouches for one. */
export function knownStateOf({ history }: TrackedProject, snapshot: Snapshot, file: ProjectFile): ProjectFile['state'] {
  if (file.state) return file.state
  const path = parentOf(file.path)
  const folder = snapshot.folders.get(path)
  if (!folder || folder.wasLookedUp) return undefined
  folder.wasLookedUp = true
  for (const { path: child, state, stamp } of history.tree.childrenOf(path)) {
    const sibling = folder.children.get(child)
    if (state?.kind !== 'file' || stamp === null || sibling?.stamp !== stamp) continue
    sibling.state ??= { kind: 'file', hash: state.hash, size: state.size, mode: sibling.mode }
  }
  return file.state
}

/** Undefined when the file has gone, or may not be read. Its `state` says which. */
export async function readProjectFile(root: string, file: ProjectFile): Promise<Buffer | undefined> {
  try {
    const bytes = await readPlain(locate(root, file.path))
    file.state = bytes && { kind: 'file', hash: hashSync(bytes), size: bytes.length, mode: file.mode }
    return bytes
  } catch (error) {
    if (!isDenied(error)) throw error
    markUnreadable(file)
    return undefined
  }
}

function markUnreadable(file: ProjectFile): void {
  file.state = { kind: 'unstored', reason: 'unreadable', size: file.size, mode: file.mode, modifiedMs: file.modifiedMs }
}

/** What a copy has at the file's path: nothing, if the file has gone or may not be read. */
export async function copiedStateOf(
  project: TrackedProject,
  snapshot: Snapshot,
  file: ProjectFile,
): Promise<FileState> {
  if (!knownStateOf(project, snapshot, file)) await readProjectFile(project.root, file)
  if (file.state?.kind === 'unstored') {
    try {
      accessSync(locate(project.root, file.path), constants.R_OK)
    } catch (error) {
      if (!isDenied(error) && !isMissing(error)) throw error
      markUnreadable(file)
    }
  }
  return isUnreadable(file.state) ? null : (file.state ?? null)
}

export async function fingerprintOf(
  project: TrackedProject,
  snapshot: Snapshot,
  states: DraftStates,
): Promise<Fingerprint> {
  const breathe = createYielder()
  const termOfFile = async (file: ProjectFile): Promise<bigint> =>
    termOf(file.path, await copiedStateOf(project, snapshot, file))

  let total = 0n
  for (const folder of snapshot.folders.values()) {
    if (folder.sum === undefined) {
      let sum = 0n
      for (const file of folder.children.values()) sum += await termOfFile(file)
      folder.sum = sum
      await breathe()
    }
    total += folder.sum
  }
  for (const [path, state] of overridesOf(snapshot, states)) {
    const file = fileAt(snapshot, path)
    total += termOf(path, state) - (file ? await termOfFile(file) : 0n)
  }
  return fingerprintFrom(total)
}
