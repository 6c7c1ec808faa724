import type { FileDiagnostics } from '../../shared/review'
import type { Diagnostics } from '../diagnostics/types'
import { signatureOf, type Change, type FileState } from '../history/file-state'
import type { Report } from '../support/errors'
import { isSmallEnough, type FindProblems } from './problems'
import { errorsInWords } from './wording'

/** A server is started only once the agent has paused, so a short run never pays for one. */
const PAUSE_BEFORE_STARTING = 2000
const PAUSE_WHEN_RUNNING = 100

/** Finds the errors that an agent's edits bring to the project itself, in the background, and keeps them until the agent is told. */
export interface NewErrors {
  watch(conversation: string, changes: Change[], encoding?: string): void
  drop(conversation: string): void
  untold(conversation: string): { texts: string[]; markTold(): void }
  /** Keeps what a waiting card showed, for the answer to its call. */
  shown(conversation: string, change: Change, result: FileDiagnostics): void
  /** `unchecked` are the changes whose very bytes no card showed a result for. */
  takeShown(conversation: string, changes: Change[]): { reports: string[]; unchecked: Change[] }
  close(): void
}

/** From the file as it was before the first edit that the agent has had no word on. */
interface Watched {
  change: Change
  encoding?: string
  report?: string
}

interface Watch {
  files: Map<string, Watched>
  shown: Map<string, { key: string; report?: string }>
  timer?: NodeJS.Timeout
}

export function createNewErrors(options: {
  diagnostics: Pick<Diagnostics, 'covers' | 'isRunningFor'>
  findProblems: FindProblems
  /** What is at the paths of the changes now. */
  presentStates(changes: Change[]): Promise<Map<string, FileState>>
  report: Report
}): NewErrors {
  const { diagnostics, findProblems } = options
  const watches = new Map<string, Watch>()
  const keyOf = ({ before, after }: Change): string => `${signatureOf(before)} ${signatureOf(after)}`
  const inWords = (path: string, result: FileDiagnostics): string | undefined =>
    result.state === 'checked' ? errorsInWords(path, result.server, result.introduced) : undefined

  function watchOf(conversation: string): Watch {
    const watch = watches.get(conversation) ?? { files: new Map(), shown: new Map() }
    watches.set(conversation, watch)
    return watch
  }

  async function checkAll({ files }: Watch): Promise<void> {
    const due = [...files.values()].filter(({ report }) => report === undefined)
    const earlier = new Map(due.map(({ change }) => [change.path, change]))
    // A hook may have formatted the files since.
    const present = await options.presentStates([...earlier.values()])
    const changes = [...present].map(([path, after]) => ({
      path,
      before: (earlier.get(path) ?? { before: after }).before,
      after,
    }))

    for (const watched of due) {
      const { path, movedFrom } = watched.change
      if (files.get(path) !== watched) continue
      watched.report = inWords(path, await findProblems(changes, { path, movedFrom, encoding: watched.encoding }))
      if (files.get(path) === watched && watched.report === undefined) files.delete(path)
    }
  }

  function drop(conversation: string): void {
    const watch = watches.get(conversation)
    watch?.files.clear()
    clearTimeout(watch?.timer)
    watches.delete(conversation)
  }

  return {
    watch(conversation, changes, encoding) {
      const covered = changes.filter((change) => diagnostics.covers(change.path) && isSmallEnough(change))
      if (covered.length === 0) return
      const watch = watchOf(conversation)
      for (const change of covered) {
        const first = watch.files.get(change.path)?.change ?? change
        watch.files.set(change.path, { change: { ...first, after: change.after }, encoding })
      }
      const isRunning = covered.every(({ path }) => diagnostics.isRunningFor(path))
      const start = (): void =>
        void checkAll(watch).catch((error: unknown) => options.report('check an edit for errors', error))
      clearTimeout(watch.timer)
      watch.timer = setTimeout(start, isRunning ? PAUSE_WHEN_RUNNING : PAUSE_BEFORE_STARTING).unref()
    },
    drop,
    untold(conversation) {
      const files = watches.get(conversation)?.files
      const found = [...(files ?? [])].filter(([, { report }]) => report)
      return {
        texts: found.flatMap(([, { report }]) => report ?? []),
        markTold() {
          for (const [path, watched] of found) if (files?.get(path) === watched) files.delete(path)
        },
      }
    },
    shown(conversation, change, result) {
      if (result.state !== 'checked') return
      watchOf(conversation).shown.set(change.path, { key: keyOf(change), report: inWords(change.path, result) })
    },
    takeShown(conversation, changes) {
      const { shown } = watchOf(conversation)
      const checked = new Set(changes.filter((change) => shown.get(change.path)?.key === keyOf(change)))
      const reports = [...checked].flatMap(({ path }) => shown.get(path)?.report ?? [])
      for (const { path } of changes) shown.delete(path)
      return { reports, unchecked: changes.filter((change) => !checked.has(change)) }
    },
    close() {
      for (const conversation of [...watches.keys()]) drop(conversation)
    },
  }
}
