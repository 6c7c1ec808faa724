import type { FileDiagnostics } from '../../shared/review'
import { MOST_CHECKED_BYTES, type Diagnostics } from '../diagnostics/types'
import { UserError, type Report } from '../support/errors'
import { treeOf, type Change, type Tree } from './change'
import { readerOf } from './rebase'
import { errorsInWords } from './wording'

/** A server is started only once the agent has paused, so a short run never pays for one. */
const PAUSE_BEFORE_STARTING = 2000
const PAUSE_WHEN_RUNNING = 100

/** Finds the errors that an agent's edits bring, in the background, and keeps them until the agent is told. */
export interface NewErrors {
  watch(conversation: string, changes: Change[]): void
  drop(conversation: string, paths?: string[]): void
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
  report?: string
}

interface Watch {
  files: Map<string, Watched>
  shown: Map<string, { key: string; report?: string }>
  timer?: NodeJS.Timeout
}

export function createNewErrors(options: {
  root: string
  diagnostics: Diagnostics
  overlayOf(conversation: string): Promise<Tree>
  report: Report
}): NewErrors {
  const { root, diagnostics } = options
  const watches = new Map<string, Watch>()
  const keyOf = ({ before, after }: Change): string => `${before?.hash} ${after?.hash}`
  const inWords = (path: string, result: FileDiagnostics): string | undefined =>
    result.state === 'checked' ? errorsInWords(path, result.server, result.introduced) : undefined

  function watchOf(conversation: string): Watch {
    const watch = watches.get(conversation) ?? { files: new Map(), shown: new Map() }
    watches.set(conversation, watch)
    return watch
  }

  async function checkAll(conversation: string, { files }: Watch): Promise<void> {
    const due = [...files.values()].filter(({ report }) => report === undefined)
    const overlay = await options.overlayOf(conversation)
    const before = new Map([
      ...overlay,
      ...treeOf(
        due.map(({ change }) => change),
        'before',
      ),
    ])
    // A hook may have formatted the files since.
    const after = new Map(overlay)
    for (const path of before.keys()) after.set(path, await readerOf(root, overlay)(path).catch(asNoFile))

    for (const watched of due) {
      const { path, movedFrom, encoding } = watched.change
      if (files.get(path) !== watched) continue
      watched.report = inWords(path, await diagnostics.check({ path, movedFrom, encoding, before, after }))
      if (files.get(path) === watched && watched.report === undefined) files.delete(path)
    }
  }

  function drop(conversation: string, paths?: string[]): void {
    const watch = watches.get(conversation)
    for (const path of paths ?? [...(watch?.files.keys() ?? [])]) watch?.files.delete(path)
    if (paths) return
    clearTimeout(watch?.timer)
    watches.delete(conversation)
  }

  return {
    watch(conversation, changes) {
      const isSmall = ({ before, after }: Change): boolean =>
        Math.max(before?.bytes.length ?? 0, after?.bytes.length ?? 0) <= MOST_CHECKED_BYTES
      const covered = changes.filter((change) => diagnostics.covers(change.path) && isSmall(change))
      if (covered.length === 0) return
      const watch = watchOf(conversation)
      for (const change of covered) {
        watch.files.set(change.path, { change: watch.files.get(change.path)?.change ?? { ...change, after: null } })
      }
      const isRunning = covered.every(({ path }) => diagnostics.isRunningFor(path))
      const start = (): void =>
        void checkAll(conversation, watch).catch((error: unknown) => options.report('check an edit for errors', error))
      clearTimeout(watch.timer)
      watch.timer = setTimeout(start, isRunning ? PAUSE_WHEN_RUNNING : PAUSE_BEFORE_STARTING).unref()
    },
    drop,
    untold(conversation) {
      const found = [...(watches.get(conversation)?.files.values() ?? [])].filter(({ report }) => report)
      const paths = found.map(({ change }) => change.path)
      return { texts: found.flatMap(({ report }) => report ?? []), markTold: () => drop(conversation, paths) }
    },
    shown(conversation, change, result) {
      if (result.state !== 'checked') return
      watchOf(conversation).shown.set(change.path, { key: keyOf(change), report: inWords(change.path, result) })
    },
    takeShown(conversation, changes) {
      const { shown } = watchOf(conversation)
      const checked = changes.filter((change) => shown.get(change.path)?.key === keyOf(change))
      const reports = checked.flatMap(({ path }) => shown.get(path)?.report ?? [])
      for (const { path } of changes) shown.delete(path)
      return { reports, unchecked: changes.filter((change) => !checked.includes(change)) }
    },
    close() {
      for (const conversation of [...watches.keys()]) drop(conversation)
    },
  }
}

function asNoFile(error: unknown): null {
  if (error instanceof UserError) return null
  throw error
}
