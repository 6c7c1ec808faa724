import { ancestorsOf, parentOf } from '../../history/project-path'
import type { Tree } from '../../history/tree'
import { lookIn, reach, type Place } from '../access'
import { locate, lookUp, settledStampOf } from '../disk'
import { isDenied } from '../observe'

/** An ignored folder whose rows are to be compared with the disk. */
export interface DueFolder {
  folder: string
  /** It is still a folder, and no link leads to it. */
  isThere: boolean
  /** To be stored if the rows agree. */
  digest: string | null
}

/** Up to this many paths beneath an ignored folder, each is looked at in every sweep. */
const FEW_PATHS = 2000
/** With more, a folder whose names are unchanged is passed over for this long. Only a write in place is found late. */
const REST_MS = 10 * 60_000

/** Picks what a sweep looks at among the folders that were covered before a rule ignored them. Outermost first. */
export function* dueIgnoredFolders(place: Place, tree: Tree, scope: Set<string> | undefined): Generator<DueFolder> {
  const digests = tree.ignoredFolders()
  const present = new Set<string>()
  const crowded = new Set<string>()
  for (const [folder, earlier] of digests) {
    if (scope && !scope.has(folder) && earlier !== null) continue
    const outermost = ancestorsOf(folder).find((outer) => digests.has(outer))
    if (outermost === undefined && tree.hasMoreBeneath(folder, FEW_PATHS)) crowded.add(folder)

    const lookedAt = Date.now()
    let stats
    try {
      stats = present.has(parentOf(folder))
        ? reach(place, folder, () => lookUp(locate(place.root, folder)))
        : lookIn(place, folder)
    } catch (error) {
      if (isDenied(error)) continue
      throw error
    }
    if (stats?.isDirectory()) present.add(folder)
    const stamp = stats?.isDirectory() ? settledStampOf(stats, lookedAt) : null
    const digest = stamp && `${stamp} ${Math.floor(lookedAt / REST_MS)}`
    const canRest = !scope && crowded.has(outermost ?? folder) && digest !== null && digest === earlier
    if (!canRest) yield { folder, isThere: present.has(folder), digest }
  }
}
