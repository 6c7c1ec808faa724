// The main thread's share of a worker's walk. It would only be waiting, and a thread for this would cost 10 MB.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { codeOf } from '../../support/errors'
import { splitPaths } from '../../support/joined-paths'
import { locate, lookUp } from '../disk'
import { CLAIM, NUMBERS_PER_STAMP, type CheckOrder } from './claims'

export type StampCheckJobs = { checkStamps: typeof checkStamps }

const SLICE_MS = 4
/** A slice that ends this late has met a slow disk, which the window must not be made to wait for. */
const SLOW_SLICE_MS = 40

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
export async function checkStamps({ root, paths, stamps, starts, claims }: CheckOrder): Promise<void> {
  let sliceStart = performance.now()
  for (let folder = claims.length - 1; folder >= 0; folder--) {
    if (Atomics.compareExchange(claims, folder, CLAIM.free, CLAIM.taken) !== CLAIM.free) continue
    const [start = 0, firstStamp = 0, end = 0] = starts.subarray(folder * 2, folder * 2 + 3)
    const own = splitPaths(Buffer.from(paths, start, end - start).toString())
    let sameCount = 0
    for (const path of own) {
      if (!hasStampAt(root, path, stamps, firstStamp + sameCount * NUMBERS_PER_STAMP)) break
      sameCount++
      const spent = performance.now() - sliceStart
      if (spent > SLOW_SLICE_MS) return
      if (spent < SLICE_MS) continue
      await nextTurn()
      sliceStart = performance.now()
    }
    if (sameCount === own.length) Atomics.store(claims, folder, CLAIM.same)
  }
}
