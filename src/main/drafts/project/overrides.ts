import { isFolder, isLeaf, type FileState } from '../../history/file-state'
import { ancestorsOf } from '../../history/project-path'
import type { DraftStates } from '../types'
import { fileAt, filesBeneath, isInLent, isUnreadable, type Snapshot } from './snapshot'

/** A file with no mode of its own keeps that of the project's file, as it would when written there. */
export function withMode(snapshot: Snapshot, path: string, state: FileState): FileState {
  if (state?.kind !== 'file' || state.mode !== undefined) return state
  const file = fileAt(snapshot, path)
  return file && file.state?.kind !== 'folder' && file.state?.kind !== 'link' ? { ...state, mode: file.mode } : state
}

/** Every path at which "the project plus `states`" is not simply the project, with all that the states imply. */
export function overridesOf(snapshot: Snapshot, states: DraftStates): Map<string, FileState> {
  const overrides = new Map<string, FileState>()
  for (const [path, state] of states) {
    if (state?.kind !== 'unstored') overrides.set(path, withMode(snapshot, path, state))
  }

  // A lent file can be left out only from a folder that the copy has of its own.
  const isDeletedInLent = (path: string): boolean =>
    isInLent(snapshot, path) && ancestorsOf(path).every((folder) => !states.has(folder) || isFolder(states.get(folder)))
  for (const [path, state] of states) {
    for (const folder of state || isDeletedInLent(path) ? ancestorsOf(path) : []) {
      if (isFolder(overrides.get(folder))) continue
      if (isFolder(fileAt(snapshot, folder)?.state)) overrides.delete(folder)
      else overrides.set(folder, { kind: 'folder' })
    }
  }

  const deepestFirst = [...overrides.keys()]
    .filter((path) => snapshot.folders.has(path))
    .sort((a, b) => b.length - a.length)
  for (const folder of deepestFirst) {
    const state = overrides.get(folder) ?? null
    if (isLeaf(state)) for (const { path } of filesBeneath(snapshot, folder)) overrides.set(path, null)
    else if (state === null && holdsMore(snapshot, folder, overrides)) overrides.delete(folder)
  }
  return overrides
}

function holdsMore(snapshot: Snapshot, path: string, overrides: DraftStates): boolean {
  const folder = snapshot.folders.get(path)
  if (!folder) return false
  if (folder.gitFile || folder.lent.length + folder.hidden.length + folder.omitted.length > 0) return true
  return [...folder.children.values()].some((file) => overrides.get(file.path) !== null || isUnreadable(file.state))
}
