import { hashSync } from '../support/hash'
import { changesNothing, isSameContent, treeOf, type Change, type Tree } from './change'
import type { Proposal } from './proposals'

/** A file of the batch: all that is staged for it, as one change from the disk. */
export interface Combined extends Change {
  /** The staged changes that make it up, oldest first. */
  members: Change[]
}

const changesIn = (staged: Proposal[]): Change[] => staged.flatMap(({ changes }) => changes)
export const fittingChanges = (staged: Proposal[]): Change[] => changesIn(staged).filter(({ conflict }) => !conflict)

/** The files that the agent sees otherwise than they are on disk. */
export function overlayOf(staged: Proposal[]): Tree {
  const changes = fittingChanges(staged)
  const disk = treeOf(changes, 'before')
  return new Map([...treeOf(changes, 'after')].filter(([path, file]) => !isSameContent(file, disk.get(path) ?? null)))
}

/** By path. A file carries the conflict of any edit of it that was set aside. */
export function combine(staged: Proposal[]): Combined[] {
  const changes = fittingChanges(staged)
  const disk = treeOf(changes, 'before')
  const files = new Map<string, Combined>()
  /** Where the file now at a path lies on disk. */
  const origins = new Map<string, string>()

  function record(path: string, after: Change['after'], members: Change[]): void {
    const all = [...new Set([...(files.get(path)?.members ?? []), ...members])]
    const encoding = all.findLast((member) => member.encoding)?.encoding
    files.set(path, { path, before: disk.get(path) ?? null, after, encoding, members: all })
  }

  for (const change of changes) {
    const { path, movedFrom, after } = change
    if (movedFrom !== undefined) {
      record(path, after, files.get(movedFrom)?.members ?? [])
      record(movedFrom, null, [change])
      origins.set(path, origins.get(movedFrom) ?? movedFrom)
      origins.delete(movedFrom)
    } else if (!after) origins.delete(path)
    record(path, after, [change])
  }

  for (const [path, origin] of origins) {
    const [target, source] = [files.get(path), files.get(origin)]
    if (!target || target.before || !source?.before || source.after) continue
    const members = [...new Set([...source.members, ...target.members])]
    files.set(path, { ...target, movedFrom: origin, before: source.before, members })
    files.delete(origin)
  }
  for (const file of files.values()) if (changesNothing(file)) files.delete(file.path)

  for (const change of changesIn(staged).filter(({ conflict }) => conflict)) {
    const file = files.get(change.path) ?? { ...change, members: [] }
    const conflict = `A staged edit no longer fits: ${change.conflict} Reject that edit on its card, or reject this file.`
    files.set(change.path, { ...file, conflict, members: [...file.members, change] })
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}

export const batchRevisionOf = (staged: Proposal[]): string =>
  hashSync(staged.map(({ id, revision }) => `${id} ${revision}`).join()).slice(0, 16)
