import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Publish } from '../../shared/contract'
import type { EntrySummary } from '../../shared/timeline'
import type { Packed } from '../history/contents'
import { openHistory } from '../history/history'
import type { ProjectSettings } from '../settings/types'
import { keepReserve } from '../store/reserve'
import type { Store } from '../store/store'
import type { Report } from '../support/errors'
import { createDiffer } from '../text/diff/differ'
import { changedOnDisk } from './changed-on-disk'
import { createEntryPublisher } from './entry-publisher'
import { ownFoldersIn } from './own-folders'
import { prepareChanges } from './queue/prepare'
import { hasOpenIntent } from './queue/intents'
import { ClosedError, createQueue } from './queue/queue'
import { createRecovery } from './queue/recovery'
import { createWriter } from './queue/writer'
import { createRestorer } from './restore/restorer'
import { createRecordings } from './recordings'
import { readerOf } from './stored-copies'
import type { Scope } from './sweep/scan'
import { createSweeper } from './sweep/sweeper'
import { accessFor } from './tracked-project'
import type { Cause, Recording, Workspace } from './types'
import { createHistoryMonitor } from './history-monitor'
import { createViews } from './views'
import { startWatcher } from './watch/watcher'

export interface WorkspaceOptions {
  /** Absolute, links resolved. */
  root: string
  store: Store
  settings: ProjectSettings
  publish: Publish
  report: Report
  /** Makes the timeline live. Without it, changes are found by the next sweep. */
  watch: boolean
  /** Leaves the baseline until something needs it or the workspace closes, so that it does not slow a draft's first copy. */
  defersBaseline?: boolean
}

const QUEUE_PATIENCE_MS = 60_000
/** How often a live timeline looks for the entries of another process, and for a lowered limit. */
const LOOK_UP_MS = 1000

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { root, store, settings, publish, report } = options
  const history = openHistory(store.db, readerOf({ root }))
  const { timeline, contents } = history
  const project = { root, history }
  const folders = { root, ownFolders: ownFoldersIn(root, store.home) }
  const differ = createDiffer()
  const recordings = createRecordings(store)
  const { inferOrigin } = recordings
  const writer = createWriter(project, store.file, inferOrigin)
  const tell = (message: string): void => monitor.warn('recovery', message)
  const recover = createRecovery({ project, writer, inferOrigin, tell, report })
  const queue = createQueue({ store, lockName: 'queue', patienceMs: QUEUE_PATIENCE_MS, prepare: recover })
  const restorer = createRestorer({ project: { ...project, opensLocked: true }, differ, queue, writer })
  const sweeper = createSweeper({
    folders,
    store,
    history,
    queue,
    inferOrigin,
    onProgress: () => monitor.publishStatus(),
    report,
  })
  const { baseline } = sweeper
  const monitor = createHistoryMonitor({ store, history, settings, sweeper, publish })
  const entryPublisher = createEntryPublisher(timeline, publish)
  let catchingUp = Promise.resolve()
  let closing: Promise<void> | undefined

  const inBackground = (doing: string, work: Promise<unknown>): Promise<void> =>
    work.then(
      () => undefined,
      (error: unknown) => (error instanceof ClosedError ? undefined : report(doing, error)),
    )

  async function catchUp(): Promise<void> {
    if (entryPublisher.publishNew() && options.watch) monitor.publishStatus()
    await monitor.keepUnderLimit()
    if (options.watch) await monitor.checkCopiesIfDue()
  }

  /** A failure here must not make a change that was written look as if it was not. */
  function catchUpInBackground(): void {
    if (!closing) catchingUp = inBackground('keep the timeline up to date', catchUp())
  }

  const thenCatchUp = <Result>(work: Promise<Result>): Promise<Result> => work.finally(catchUpInBackground)
  const whenBaselined = (): Promise<void> => thenCatchUp(baseline.whenReady())

  /** Publishing has just read it, and reading an entry of thousands of files twice in one task would be felt. */
  const publishedEntry = (id: number): Promise<EntrySummary> => nextTurn().then(() => timeline.entry(id))

  async function sweepAfterBaseline(scope?: Scope): Promise<string[]> {
    await baseline.whenReady()
    return thenCatchUp(sweeper.sweep(scope))
  }

  async function sweepAfterCommand(): Promise<void> {
    await baseline.hurryUntilSaved()
    await thenCatchUp(sweeper.sweep())
  }

  function openRecording(cause: Cause, isLive: boolean, ownPaths?: string[]): Recording {
    keepReserve(store.home)
    const after = timeline.latestId()
    const { run, close: closeRecording } = recordings.open({ cause, isLive, ownPaths })
    let before: number | undefined
    let ending: Promise<EntrySummary | undefined> | undefined
    function entries(): EntrySummary[] {
      const own = new Set(timeline.entries({ after, run }, { fileLimit: 0 }).map(({ id }) => id))
      const isShared = ({ ambiguous, author }: EntrySummary): boolean => ambiguous && author === cause.author
      return timeline.entries({ after, before }).filter((entry) => own.has(entry.id) || isShared(entry))
    }
    async function end(): Promise<EntrySummary | undefined> {
      await sweepAfterCommand().finally(closeRecording)
      before = timeline.latestId() + 1
      return entries().at(-1)
    }
    return { run: { run, after }, entries, end: () => (ending ??= end()) }
  }

  function startBaseline(): void {
    if (baseline.status !== 'ready') void inBackground('store the starting state of the files', whenBaselined())
  }

  async function close(): Promise<void> {
    if (options.defersBaseline) startBaseline()
    clearInterval(lookingUp)
    await watcher?.close()
    await catchingUp
    await sweeper.close()
    await queue.close()
    recordings.close()
    await differ.close()
  }

  if (hasOpenIntent(store.db)) await queue.run(() => Promise.resolve())
  if (!options.defersBaseline) startBaseline()
  const watcher = options.watch ? startWatcher({ folders, sweep: sweepAfterBaseline, warn: monitor.warn }) : undefined
  const lookingUp = options.watch ? setInterval(catchUpInBackground, LOOK_UP_MS).unref() : undefined

  return {
    root,
    async apply(changes, origin, bytes = new Map()) {
      await baseline.unspool(changes.map(({ path }) => path))
      const write = async (): Promise<number> =>
        writer.write({ ...(await prepareChanges(accessFor(project, origin), changes, bytes)), origin, pins: true })
      return publishedEntry(await thenCatchUp(queue.run(write)))
    },
    changedOnDisk: (expected, holder) => changedOnDisk(project, queue, expected, holder),
    async sweep() {
      if (baseline.isSaved) await thenCatchUp(sweeper.sweep())
    },
    whenBaselined,
    async startRecording(cause, { background = false, ownPaths } = {}) {
      // If it has just looked at every file, its copies are fresh too.
      if (!(await thenCatchUp(baseline.hurryUntilSaved()))) {
        await thenCatchUp(sweeper.sweep())
        await monitor.checkCopiesBefore(cause)
      }
      return openRecording(cause, background, ownPaths)
    },
    recordRunningCommand: (cause) => openRecording(cause, true),
    async previewRestore(request) {
      await sweepAfterBaseline()
      return restorer.preview(request)
    },
    async restore(request, restoreOptions = {}) {
      await sweepAfterBaseline({ paths: request.folders ? undefined : request.paths })
      const id = await thenCatchUp(restorer.restore(request, restoreOptions))
      return id === null ? null : publishedEntry(id)
    },
    latestEntryId: () => timeline.latestId(),
    entriesAfter: (after, filter) => timeline.entries({ ...filter, after }),
    onEntry: entryPublisher.onEntry,
    timeline,
    views: createViews(project, differ, queue),
    status: monitor.status,
    contents: {
      hold: (holder, hashes, bytes = new Map()) =>
        queue.run(async () => {
          const fresh: Packed[] = []
          for (const [hash, content] of bytes) fresh.push(await contents.pack(content, hash))
          contents.hold(holder, hashes, fresh)
        }),
      whileUnpruned: (job) => queue.run(job),
      release: (holder) => contents.release(holder),
      has: (hash) => contents.has(hash),
      read: (hash, path) => contents.read(hash, path),
      readOften: (hash, path) => contents.readOften(hash, path),
    },
    close: () => (closing ??= close()),
  }
}
