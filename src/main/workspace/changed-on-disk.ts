import { hashesIn, isSameState, type FileState } from '../history/file-state'
import { createYielder } from '../support/yielding'
import { lookAt } from './disk'
import { StaleFileError } from './errors'
import { isDenied, observe, SIZE_LIMITS } from './observe'
import { checkFor } from './queue/compare'
import type { Queue } from './queue/queue'
import type { TrackedProject } from './tracked-project'

const OUT_OF_REACH: FileState = { kind: 'unstored', reason: 'unreadable', size: 0, mode: 0, modifiedMs: 0 }

async function unlessDenied<Value>(look: () => Promise<Value>, whenDenied: Value): Promise<Value> {
  try {
    return await look()
  } catch (error) {
    if (isDenied(error)) return whenDenied
    throw error
  }
}

/** Compares by content, and takes the queue's lock only for what differs. */
export async function changedOnDisk(
  project: TrackedProject,
  queue: Queue,
  expected: ReadonlyMap<string, FileState>,
  holder: string,
): Promise<Map<string, FileState>> {
  async function storePresent(path: string): Promise<FileState> {
    const observation = await observe(project, path, lookAt(project.root, path), SIZE_LIMITS.pinned)
    if (!observation) throw new StaleFileError(path)
    const { state, packed } = observation
    if (packed) project.history.contents.hold(holder, hashesIn([state]), [packed])
    return state
  }

  const changed = new Map<string, FileState>()
  const yieldIfDue = createYielder()
  for (const [path, state] of expected) {
    await yieldIfDue()
    if (await unlessDenied(async () => (await checkFor(project, path, state))(), false)) continue
    const present = await queue.run(() => unlessDenied(() => storePresent(path), OUT_OF_REACH))
    if (!isSameState(present, state)) changed.set(path, present)
  }
  return changed
}
