import type { Stats } from 'node:fs'
import { ancestorsOf, nameOf, parentOf } from '../../history/project-path'
import { lookUp } from '../../workspace/disk'
import { isDenied } from '../../workspace/observe'
import { isOffLimits } from '../../workspace/sweep/ignore-rules'
import type { Snapshot } from '../project/snapshot'
import type { CopyDisk } from './disk'

/** A folder that holds one of these is a virtual environment or a cache, whatever the ignore rules say. */
const MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG']

/** Whether the project's ignore rules exclude a path. Those of the copy, which a command can change, play no part. */
export function isIgnored(snapshot: Snapshot, path: string, isFolder: boolean): boolean {
  const above = ['', ...ancestorsOf(path)]
  const known = above.findLastIndex((folder) => snapshot.folders.has(folder))
  const rules = snapshot.folders.get(above[known] ?? '')?.rules
  if (!rules) return false
  if (above.slice(known + 1).some((folder) => rules.ignoresFolder(folder))) return true
  return isFolder ? rules.ignoresFolder(path) : rules.ignoresFile(path)
}

/** Whether something that Stet did not put in the copy is no change. */
export function isLeftover(disk: CopyDisk, snapshot: Snapshot, path: string, stats: Stats): boolean {
  if (isOffLimits({ root: disk.root, ownFolders: [] }, parentOf(path), nameOf(path))) return true
  if (isIgnored(snapshot, path, stats.isDirectory())) return true
  try {
    return stats.isDirectory() && MARKERS.some((name) => lookUp(disk.at(`${path}/${name}`)))
  } catch (error) {
    if (isDenied(error)) return false
    throw error
  }
}
