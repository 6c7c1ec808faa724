import { codeOf } from '../../support/errors'
import { serveThread } from '../../support/threads'
import { locate, lookUp } from '../disk'
import { CLAIM, NUMBERS_PER_STAMP, type CheckOrder } from './claims'

export type StampCheckJobs = { check(order: CheckOrder): void }

/** A second name can change how a file must be handled, so one that has it is left to the walk. */
function hasStampAt(root: string, path: string, stamps: Float64Array, at: number): boolean {
  try {
    const stats = lookUp(locate(root, path))
    return (
      stats?.nlink === 1 &&
      stats.size === stamps[at] &&
      stats.mtimeMs === stamps[at + 1] &&
      stats.ctimeMs === stamps[at + 2] &&
      stats.ino === stamps[at + 3]
    )
  } catch (error) {
    // The walk meets the same error, and knows what to do about it.
    if (codeOf(error)) return false
    throw error
  }
}

/** It starts from the last folder, so that it meets the walk in the middle. */
function check({ root, paths, stamps, counts, claims }: CheckOrder): void {
  const all = paths.split('\0')
  let end = all.length - 1
  for (let folder = counts.length - 1; folder >= 0; folder--) {
    const start = end - (counts[folder] ?? 0)
    let isSame = Atomics.compareExchange(claims, folder, CLAIM.free, CLAIM.taken) === CLAIM.free
    for (let file = start; isSame && file < end; file++)
      isSame = hasStampAt(root, all[file] ?? '', stamps, file * NUMBERS_PER_STAMP)
    if (isSame) Atomics.store(claims, folder, CLAIM.same)
    end = start
  }
}

serveThread({ check } satisfies StampCheckJobs)
