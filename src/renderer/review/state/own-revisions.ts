import type { ReviewSummary } from '../../../shared/review'
import { on } from '../../core'
import { createProjectStore } from '../../shown-project'
import { filesOf, summaryOf } from './store'

/** By review: the revisions after `from`, up to `to`, came from choices made in this window and from nothing else. */
type Run = { from: number; to: number } | undefined
const useRuns = createProjectStore<Record<string, Run>>(() => ({}))

const arrivedIn = (run: Run, revision: number): number => (run?.to === revision ? run.from : revision)

/** The last revision that came from elsewhere: from the agent, the disk or another window. */
export const arrivedRevision = ({ id, revision }: ReviewSummary): number => arrivedIn(useRuns.getState()[id], revision)

export const useArrivedRevision = ({ id, revision }: ReviewSummary): number =>
  useRuns((runs) => arrivedIn(runs[id], revision))

/** Sends a choice about one file. It explains one step of the revision, and only one that changes no other file. */
export async function asOwnChoice(id: string, fileId: number, send: () => Promise<void>): Promise<void> {
  const before = summaryOf(id)
  if (!before) return send()
  const from = arrivedRevision(before)
  const files = filesOf(id)
  const stopListening = on('review.changed', ({ review, files: changed, removed }) => {
    if (review.id !== id || review.revision !== before.revision + 1) return
    const isExplained = ({ id: other, version }: (typeof changed)[number]): boolean =>
      other === fileId || files.some((file) => file.id === other && file.version === version)
    if (changed.every(isExplained) && removed.every((other) => other === fileId)) {
      useRuns.setState({ [id]: { from, to: review.revision } })
    }
  })
  try {
    await send()
  } catch (error) {
    useRuns.setState({ [id]: { from, to: before.revision } })
    throw error
  } finally {
    stopListening()
  }
}
