import type { LeftAlone } from '../../../shared/timeline'
import { isFolder, type Change } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import { ancestorsOf, byPath, childOf } from '../../history/project-path'
import { lookIn, namesInFolder } from '../access'
import { isDenied } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { choose } from './choice'
import type { Restoring } from './recorded'
import type { RestoreChange } from './restore-changes'

export interface Plan {
  changes: Change[]
  conflicts: string[]
  leftAlone: LeftAlone[]
}

/** Settles which of the candidates are made: those that are chosen, lose nothing, and find their place free. */
export async function planOf(project: TrackedProject, candidates: RestoreChange[], request: Restoring): Promise<Plan> {
  const { changes: chosen, conflicts, leftAlone } = choose(candidates, request)
  const changes = new Map<string, Change>([...chosen.values()].sort(byPath).map((change) => [change.path, change]))

  function leave(path: string, reason: string): void {
    const { movedFrom } = changes.get(path) ?? {}
    leftAlone.push({ path, kind: 'blocked', reason, selectable: false })
    changes.delete(path)
    if (movedFrom && changes.has(movedFrom)) leave(movedFrom, `Its old name, ${path}, cannot be restored.`)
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

  /** Deepest first, since a folder can go only when all in it does. */
  const spareFoldersInUse = (): Promise<void> =>
    eachOf([...changes.values()].sort(byPath).reverse(), ({ path, before, after }) => {
      if (!isFolder(before) || isFolder(after)) return
      if (namesInFolder(project, path).every((name) => changes.get(childOf(path, name))?.after === null)) return
      if (after) leave(path, 'A folder with other files in it is in its place.')
      else changes.delete(path)
    })

  const realFolders = new Set<string>()
  function addFolders({ path, before, after }: Change): void {
    if (before || !after) return
    const missing: string[] = []
    for (const folder of ancestorsOf(path)) {
      const planned = changes.get(folder)
      if (planned ? isFolder(planned.after) : realFolders.has(folder)) continue
      const stats = planned ? undefined : lookIn(project, folder)
      if (stats?.isDirectory()) realFolders.add(folder)
      else if (stats || planned?.after) return leave(path, `${folder} is no longer a folder.`)
      else missing.push(folder)
    }
    const stats = lookIn(project, path)
    if (stats && !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) {
      return leave(path, 'A pipe, a socket or a device is in its place.')
    }
    for (const folder of missing) {
      const present = changes.get(folder)?.before ?? null
      if (isFolder(present)) changes.delete(folder)
      else changes.set(folder, { path: folder, before: present, after: { kind: 'folder' } })
    }
  }

  // A file that has to stay can keep its folder, and that can block another.
  for (let count = -1; count !== leftAlone.length;) {
    count = leftAlone.length
    await spareFoldersInUse()
    await eachOf([...changes.values()], addFolders)
  }

  const bare = ({ path, before, after, ignored, movedFrom }: Change): Change => ({
    path,
    before,
    after,
    ignored,
    movedFrom,
  })
  return { conflicts: conflicts.sort(), leftAlone: leftAlone.sort(byPath), changes: [...changes.values()].map(bare) }
}
