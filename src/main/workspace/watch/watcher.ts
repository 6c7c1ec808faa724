import { join } from 'node:path'
import { nameOf } from '../../history/project-path'
import { messageOf } from '../../support/errors'
import { openThread } from '../../support/threads'
import { lookUp } from '../disk'
import { gitFolderOf } from '../git-head'
import { ClosedError } from '../queue/queue'
import type { ProjectFolders } from '../sweep/ignore-rules'
import type { Scope } from '../sweep/scan'
import { SweepSchedule, LONGEST_BURST_MS } from './sweep-schedule'
import watchWorker from './watch-worker?modulePath'
import type { WatchJobs } from './watch-worker'

interface WatcherOptions {
  folders: ProjectFolders
  /** Gives the paths that it recorded. */
  sweep: (scope: Scope) => Promise<string[]>
  warn: (topic: string, warning: string | undefined) => void
}

const RULE_FILES = new Set(['.gitignore', 'pyvenv.cfg', '.git'])
/** In a burst of this many paths the system may have dropped events. */
const SWEEP_ALL_FROM = 500
const RETRY_MS = 250
/** Without a watcher, the pause between sweeps is at least this long, and this many times a sweep's own length. */
const LEAST_POLL_MS = 3000
const POLL_FACTOR = 100

const FAILURES: Record<string, string> = {
  ENOSPC: "the system's limit on watched folders (fs.inotify.max_user_watches) is used up",
  EMFILE: "the system's limit on open files or watchers is used up",
}

/** Makes the timeline live. It only chooses when and where to sweep, so nothing is lost when it fails. */
export function startWatcher({ folders, sweep, warn }: WatcherOptions): { close(): Promise<void> } {
  const thread = openThread<WatchJobs>(watchWorker, { workerData: folders })
  const pending = new SweepSchedule()
  let timer: NodeJS.Timeout | undefined
  let isSweeping = false
  let isWatching = true
  let isClosed = false
  let pollAt = Date.now()

  function schedule(soonest = 0): void {
    clearTimeout(timer)
    const dueAt = Math.min(pending.dueAt(), pollAt)
    if (isClosed || isSweeping || dueAt === Infinity) return
    timer = setTimeout(() => void sweepIfFree(), Math.max(dueAt - Date.now(), soonest))
  }

  /** Git holds this lock while it rewrites files, and a branch switch should make one entry. */
  function isGitAtWork(): boolean {
    const git = gitFolderOf(folders.root)
    const lock = git ? lookUp(join(git, 'index.lock')) : undefined
    return lock !== undefined && Math.abs(Date.now() - lock.ctimeMs) < LONGEST_BURST_MS
  }

  async function sweepIfFree(): Promise<void> {
    isSweeping = true
    try {
      if (!isGitAtWork()) await sweepPending()
    } catch (error) {
      if (!isClosed && !(error instanceof ClosedError)) warn('sweep', messageOf(error))
      pollAt = Date.now() + LEAST_POLL_MS
    }
    isSweeping = false
    schedule(pending.dueAt() <= Date.now() || pollAt <= Date.now() ? RETRY_MS : 0)
  }

  async function sweepPending(): Promise<void> {
    const startedAt = Date.now()
    const { paths, postponed } = pending.take(startedAt)
    const haveRulesChanged = paths.some((path) => RULE_FILES.has(nameOf(path)))
    const isFull = pollAt <= startedAt || paths.includes('') || paths.length >= SWEEP_ALL_FROM
    const recorded = await sweep({ paths: isFull ? undefined : paths, postponed, isWatching: true })
    if (isClosed) return

    const now = Date.now()
    pending.recorded(recorded, now)
    if (!isWatching) for (const path of postponed) pending.add(path, now)
    pollAt = isWatching ? Infinity : now + Math.max(LEAST_POLL_MS, (now - startedAt) * POLL_FACTOR)
    warn('sweep', undefined)
    if (haveRulesChanged && isWatching) await thread.run('watch')
  }

  /** Gives the reason why it ended. */
  async function listen(): Promise<string> {
    await thread.run('watch')
    // An answer can arrive while the thread closes. Asking again would start a new one, and the closing would never end.
    while (!isClosed) {
      const { paths, failure } = await thread.run('nextEvents')
      for (const path of paths) pending.add(path, Date.now())
      schedule()
      if (failure) return FAILURES[failure] ?? failure
    }
    return 'it was closed'
  }

  async function fallBackToPolling(reason: string): Promise<void> {
    if (isClosed) return
    isWatching = false
    pending.add('', Date.now())
    schedule()
    warn(
      'watcher',
      `Stet cannot watch this project: ${reason}. It looks for changes at intervals instead, so they show later, but none is lost.`,
    )
    await thread.close()
  }

  schedule()
  const listening = listen().catch(messageOf).then(fallBackToPolling)
  return {
    async close() {
      isClosed = true
      clearTimeout(timer)
      await thread.close()
      await listening
    },
  }
}
