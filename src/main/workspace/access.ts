// Gets past the modes of the person's own files and folders. A mode is changed only around one synchronous piece of
// work, and only after the system has refused that work, so the rest of Stet sees every mode as it is.
import { chmodSync, type Stats } from 'node:fs'
import { ancestorsOf } from '../history/project-path'
import { codeOf } from '../support/errors'
import { locate, lookAt, lookUp, modeOf, namesIn } from './disk'
import type { TrackedProject } from './tracked-project'

export type Place = Pick<TrackedProject, 'root' | 'opensLocked'>

const lacks = (stats: Stats, bits: number): boolean =>
  (process.geteuid?.() ?? stats.uid) === stats.uid && (stats.mode & bits) !== bits

/** Its mode keeps its owner, who runs Stet, from reading it. No mode does that to root. */
export const isLocked = (stats: Stats): boolean => stats.uid !== 0 && lacks(stats, stats.isDirectory() ? 0o500 : 0o400)

/** `route` leads from the root inwards. `work` may run twice, so a refusal must leave nothing half done. */
function along<Result>({ root, opensLocked }: Place, route: () => string[], work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (!opensLocked || !['EACCES', 'EPERM'].includes(codeOf(error) ?? '')) throw error
  }
  const opened: [path: string, mode: number][] = []
  try {
    for (const path of route()) {
      const stats = lookUp(locate(root, path))
      if (!stats?.isDirectory() && !stats?.isFile()) break
      const bits = stats.isDirectory() ? 0o700 : 0o600
      if (!lacks(stats, bits)) continue
      chmodSync(locate(root, path), modeOf(stats) | bits)
      opened.push([path, modeOf(stats)])
    }
    return work()
  } finally {
    for (const [path, mode] of opened.reverse()) chmodSync(locate(root, path), mode)
  }
}

/** For work on a name: looking at it, making, renaming or removing it. */
export const reach = <Result>(place: Place, path: string, work: () => Result): Result =>
  along(place, () => ['', ...ancestorsOf(path)], work)

/** For opening a file or listing a folder. */
export const reachInto = <Result>(place: Place, path: string, work: () => Result): Result =>
  along(place, () => ['', ...ancestorsOf(path), path], work)

export const lookIn = (place: Place, path: string): Stats | undefined =>
  reach(place, path, () => lookAt(place.root, path))

export const namesInFolder = (place: Place, folder: string): string[] =>
  reachInto(place, folder, () => namesIn(locate(place.root, folder)))
