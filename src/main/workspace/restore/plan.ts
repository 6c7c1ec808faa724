import type { RestorePreview } from '../../../shared/timeline'
import { isFolder, isLeaf, type Change } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import { ancestorsOf, byPath, childOf } from '../../history/project-path'
import { locate, lookAt, namesIn } from '../disk'
import { isDenied } from '../observe'
import type { TrackedProject } from '../tracked-project'
import type { RestoreChange } from './restore-changes'

export interface Plan {
  changes: Change[]
  conflicts: string[]
  leftAlone: RestorePreview['leftAlone']
}

const UNSTORED = { large: 'is too large for history to store', unreadable: 'could not be read' }

function whyNotStorable({ before, after }: RestoreChange): string | undefined {
  if (before?.kind === 'unstored') return `Its present content ${UNSTORED[before.reason]}, and would be lost.`
  if (after?.kind === 'unstored') return `Its earlier content ${UNSTORED[after.reason]}, so there is no copy.`
  return undefined
}

/** Settles which of the candidates are made: those that are chosen, lose nothing, and find their place free. */
export async function planOf(
  { root }: TrackedProject,
  candidates: RestoreChange[],
  chosen: string[] | undefined,
): Promise<Plan> {
  const named = chosen && new Set(chosen)
  const theirFolders = new Set(chosen?.flatMap(ancestorsOf))
  const isChosen = ({ path, before, after }: RestoreChange): boolean =>
    !named || named.has(path) || (theirFolders.has(path) && !isLeaf(before) && !isLeaf(after) && !(before && after))

  const plan: Omit<Plan, 'changes'> = { conflicts: [], leftAlone: [] }
  const changes = new Map<string, Change>()
  const leave = (path: string, reason: string, selectable = false): void => {
    plan.leftAlone.push({ path, reason, selectable })
    changes.delete(path)
  }

  for (const candidate of candidates.filter(isChosen).sort(byPath)) {
    const unstorable = whyNotStorable(candidate)
    if (unstorable) leave(candidate.path, unstorable)
    else if (candidate.ignored && !named)
      leave(candidate.path, 'It is ignored, so it is restored only by name.', !candidate.conflict)
    else if (candidate.conflict) plan.conflicts.push(candidate.path)
    else changes.set(candidate.path, candidate)
  }

  const yieldIfDue = createYielder()
  const eachOf = async (list: Change[], settle: (change: Change) => void): Promise<void> => {
    for (const change of list) {
      try {
        settle(change)
      } catch (error) {
        if (!isDenied(error)) throw error
        leave(change.path, 'Its folder could not be read.')
      }
      await yieldIfDue()
    }
  }

  // Deepest first, since a folder can go only when all in it does.
  await eachOf([...changes.values()].reverse(), ({ path, before, after }) => {
    if (!isFolder(before) || isFolder(after)) return
    if (namesIn(locate(root, path)).every((name) => changes.get(childOf(path, name))?.after === null)) return
    if (after) leave(path, 'A folder with other files in it is in its place.')
    else changes.delete(path)
  })

  const realFolders = new Set<string>()
  await eachOf([...changes.values()], ({ path, before, after }) => {
    if (before || !after) return
    const missing: string[] = []
    for (const folder of ancestorsOf(path)) {
      const planned = changes.get(folder)
      if (planned ? isFolder(planned.after) : realFolders.has(folder)) continue
      const stats = planned ? undefined : lookAt(root, folder)
      if (stats?.isDirectory()) realFolders.add(folder)
      else if (stats || planned?.after) return leave(path, `${folder} is no longer a folder.`)
      else missing.push(folder)
    }
    const stats = lookAt(root, path)
    if (stats && !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) {
      return leave(path, 'A pipe, a socket or a device is in its place.')
    }
    for (const folder of missing) {
      const present = changes.get(folder)?.before ?? null
      if (isFolder(present)) changes.delete(folder)
      else changes.set(folder, { path: folder, before: present, after: { kind: 'folder' } })
    }
  })

  const bare = ({ path, before, after, ignored }: Change): Change => ({ path, before, after, ignored })
  return { ...plan, changes: [...changes.values()].map(bare) }
}
