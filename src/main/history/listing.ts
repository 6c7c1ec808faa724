import type { EntryFile } from '../../shared/timeline'
import { entryFileOf, isLeaf, signatureOf, type Change, type FileState } from './file-state'
import { ancestorsOf, byPath, nameOf } from './project-path'

/** The changes as a person reads them: in order, renames paired, and no folder that merely came or went with its files. */
export function listFiles(changes: Change[]): EntryFile[] {
  const parents = new Set(changes.flatMap(({ path }) => ancestorsOf(path)))
  const isImplied = ({ path, before, after }: Change): boolean =>
    !isLeaf(before) && !isLeaf(after) && !(before && after) && parents.has(path)
  const origins = originsOf(changes)
  return changes
    .filter((change) => !isImplied(change))
    .map((change) => entryFileOf(change, origins.get(change.path)))
    .sort(byPath)
}

/** A file that is not stored is known by its size and its time, which a rename keeps. */
function contentOf(state: FileState): string | undefined {
  if (state?.kind === 'unstored') return signatureOf(state)
  return state?.kind === 'file' && state.size > 0 ? state.hash : undefined
}

/** Pairs an added file with a deleted one of the same content: the only one, or the only one of its name. */
export function originsOf(changes: Change[]): Map<string, string> {
  const deleted = new Map<string, string | null>()
  for (const { path, before, after } of changes) {
    const content = isLeaf(after) ? undefined : contentOf(before)
    if (!content) continue
    for (const key of [content, `${content}/${nameOf(path)}`]) deleted.set(key, deleted.has(key) ? null : path)
  }

  const origins = new Map<string, string>()
  const taken = new Set<string>()
  for (const { path, before, after } of changes) {
    const content = isLeaf(before) ? undefined : contentOf(after)
    const origin = content && (deleted.get(`${content}/${nameOf(path)}`) ?? deleted.get(content))
    if (!origin || taken.has(origin)) continue
    origins.set(path, origin)
    taken.add(origin)
  }
  return origins
}
