import { lstatSync, type Stats } from 'node:fs'
import { isFolder } from '../../history/file-state'
import { ancestorsOf, nameOf, parentOf } from '../../history/project-path'
import { linkTargetOf, lookUp, modeOf } from '../../workspace/disk'
import type { Snapshot } from '../project/snapshot'
import { TO_READ } from './disk'
import { isLeftover } from './leftovers'
import type { Entry } from './manifest'
import { hasStamp, settledStampFrom } from './stamp'
import type { TrackedCopy } from './tracked-copy'

/** How a copy differs from its entries. */
export interface Survey {
  /** Paths with an entry that they no longer match. */
  changed: string[]
  /** Paths with no entry. A folder's ends in `/`. */
  added: string[]
  leftovers: string[]
}

/** Looks at every file of the copy, and reads only those whose stamp cannot tell. */
export async function survey({ disk, manifest, checker }: TrackedCopy, snapshot: Snapshot): Promise<Survey> {
  const found: Survey = { changed: [], added: [], leftovers: [] }
  const borrowed = new Set([...manifest.facts.lent, ...manifest.facts.hidden])
  const isInLent = (path: string): boolean => ancestorsOf(path).some((folder) => borrowed.has(folder))
  const deleted = new Set(manifest.facts.deleted)
  const leftoverFiles = new Map<string, string>()
  const goneIgnored = new Set<string>()
  const areUntouched = manifest.checkStamps(checker, disk.root)

  function noteChanged(path: string, entry: Entry): void {
    const affected: [string, Entry][] = [[path, entry], ...manifest.beneath(path)]
    for (const [inner, { ignored, state }] of affected) {
      found.changed.push(inner)
      if (ignored && state.kind === 'file') goneIgnored.add(`${state.size} ${nameOf(inner)}`)
    }
  }

  async function isUnchanged(path: string, entry: Entry, stats: Stats, lookedAt: number): Promise<boolean> {
    const { state } = entry
    if (state.kind === 'link') return stats.isSymbolicLink() && linkTargetOf(disk.at(path)) === state.target
    if (state.kind !== 'file' || !stats.isFile() || stats.size !== state.size || modeOf(stats) !== state.mode)
      return false
    if ((await disk.hashOf(path, stats)) !== state.hash) return false
    const stamp = settledStampFrom(stats, lookedAt)
    if (stamp) manifest.set(path, { ...entry, stamp })
    return true
  }

  /** Whether it is a change. */
  function noteUnknown(path: string, stats: Stats): boolean {
    if (
      borrowed.has(path) ||
      (isInLent(path) && !deleted.has(path)) ||
      path === snapshot.folders.get(parentOf(path))?.gitFile
    )
      return false
    if (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) return false
    if (deleted.has(path) || !isLeftover(disk, snapshot, path, stats)) {
      found.added.push(stats.isDirectory() ? `${path}/` : path)
      return true
    }
    if (stats.isFile()) leftoverFiles.set(path, `${stats.size} ${nameOf(path)}`)
    else found.leftovers.push(path)
    return false
  }

  async function surveyFolder(folder: string, folderLookedAt: number, folderStats: Stats): Promise<void> {
    const entries = manifest.childrenOf(folder)
    const paths = disk.list(folder, folderStats, folderLookedAt, TO_READ)
    const lookedAt = Date.now()
    const present: string[] = []
    const isUntouched = areUntouched(folder)
    for (const path of paths) {
      const entry = entries.get(path)
      if (isUntouched && entry?.stamp) {
        present.push(path)
        continue
      }
      const stats = lookUp(disk.at(path))
      if (!stats) continue
      if (entry) present.push(path)
      if (entry && hasStamp(stats, entry.stamp)) continue

      if (!entry && !noteUnknown(path, stats)) continue
      if (entry?.state.kind === 'folder' && stats.isDirectory()) {
        if (entry.state.mode !== modeOf(stats)) found.changed.push(path)
      } else if (entry && (isFolder(entry.state) || !(await isUnchanged(path, entry, stats, lookedAt)))) {
        noteChanged(path, entry)
      }
      if (stats.isDirectory()) await surveyFolder(path, lookedAt, stats)
    }
    if (present.length < entries.size) {
      const isPresent = new Set(present)
      for (const [path, entry] of entries) if (!isPresent.has(path)) noteChanged(path, entry)
    }
    await disk.breathe()
  }

  await disk.visit(() => surveyFolder('', Date.now(), lstatSync(disk.root)))
  // An ignored file that moved with its folder must not be deleted at one end and left behind at the other.
  for (const [path, likeness] of leftoverFiles) {
    if (goneIgnored.has(likeness) && !manifest.get(parentOf(path)) && parentOf(path)) found.added.push(path)
    else found.leftovers.push(path)
  }
  return found
}
