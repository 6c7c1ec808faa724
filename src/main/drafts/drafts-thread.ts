import { UserError } from '../support/errors'
import { openThread } from '../support/threads'
import { ownFoldersIn } from '../workspace/own-folders'
import { checkStamps } from '../workspace/stamp-check/check-stamps'
import draftsWorker from './drafts-worker?modulePath'
import type { DraftJobs, Outcome } from './drafts-worker'
import type { ProjectPlace } from './project/snapshot'

export type RunJob = <Name extends keyof DraftJobs>(
  name: Name,
  ...inputs: Parameters<DraftJobs[Name]>
) => Promise<Awaited<ReturnType<DraftJobs[Name]>>>

/** The worker that does all of the drafts' work on files. */
export interface DraftsThread {
  /** Begins the first listing of the project, which needs no store, so that it runs while the rest of Stet loads. */
  listAhead(): void
  /** Whether that listing may serve: only once, and not when it has gone stale. */
  takeHeadStart(): boolean
  /** `place` is named when the disk is full. */
  jobsOn(store: { databaseFile: string; place: string }): RunJob
  close(): Promise<void>
}

type Jobs = { attempt(name: keyof DraftJobs, inputs: unknown[], databaseFile?: string): Outcome<unknown> }

const FULL_DISK = ['ENOSPC', 'EDQUOT', 'EFBIG']
/** A start that took longer has waited for something, such as piped input, and the files may have changed. */
const LISTING_FRESH_MS = 1000

export function openDraftsThread(root: string, home: string): DraftsThread {
  const workerData: ProjectPlace = { root, ownFolders: ownFoldersIn(root, home) }
  const thread = openThread<Jobs>(draftsWorker, { workerData }, { checkStamps })
  let listedAheadAt = -Infinity
  let hasStarted = false

  function attempt(...inputs: Parameters<Jobs['attempt']>): Promise<Outcome<unknown>> {
    hasStarted = true
    return thread.run('attempt', ...inputs)
  }

  return {
    listAhead() {
      listedAheadAt = performance.now()
      // One that fails is done again, and its failure is told then.
      void Promise.allSettled([attempt('listAhead', [])])
    },
    takeHeadStart() {
      const isFresh = performance.now() - listedAheadAt < LISTING_FRESH_MS
      listedAheadAt = -Infinity
      return isFresh
    },
    jobsOn:
      ({ databaseFile, place }) =>
      async (name, ...inputs) => {
        const outcome = await attempt(name, inputs, databaseFile)
        if ('value' in outcome) return outcome.value as never
        const { message, code = '', isForUser } = outcome.failure
        if (isForUser) throw new UserError(message)
        if (!FULL_DISK.includes(code)) throw new UserError(`Stet could not work in the draft's folder: ${message}`)
        throw new UserError(
          `There is no room for the draft's files in ${place}. Make room on that disk, then try again. The project and the draft's changes are safe.`,
        )
      },
    async close() {
      if (hasStarted) await attempt('end', []).finally(thread.close)
    },
  }
}
