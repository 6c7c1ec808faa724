import type { Author, CommandRun, EntrySummary, HistoryStatus, RestorePreview } from '../../shared/timeline'
import type { ContentBytes } from '../history/file-content'
import type { Change, FileState } from '../history/file-state'
import type { Timeline } from '../history/timeline'
import type { ContentHash } from '../support/hash'
import type { Unsubscribe } from '../support/listeners'
import type { Restoring } from './restore/recorded'
import type { RestoreOptions } from './restore/restorer'
import type { Views } from './views'

/** How many of its files an entry takes to the window unasked. */
export const FILES_IN_A_SUMMARY = 8

export interface Cause {
  author: Author
  label: string
  conversation?: string
  turn?: string
  turnTitle?: string
}

/** Puts what changes on disk while a command runs on the timeline, under that command's name. */
export interface Recording {
  /** Finds its entries, also those yet to come. */
  readonly run: CommandRun
  /** Sweeps, and gives the recording's last entry if anything changed. */
  end(): Promise<EntrySummary | undefined>
  /** All of its entries so far. There are several when it changed a file twice, or another change came between. */
  entries(): EntrySummary[]
}

/** The only code that writes project files. */
export interface Workspace {
  /** Absolute, links resolved. */
  readonly root: string
  /**
   * Applies all or nothing. Paths have no links left in them. `bytes` has the new contents that history lacks.
   * Throws StaleFileError when a file is not as `before` says, and UserError when a write fails.
   */
  apply(changes: Change[], cause: Cause & { tag?: string }, bytes?: ContentBytes): Promise<EntrySummary>
  /** What is at those of the paths that are not as expected. The contents are stored, and held for `holder`. */
  changedOnDisk(expected: ReadonlyMap<string, FileState>, holder: string): Promise<Map<string, FileState>>
  /** Records whatever has changed on disk. It does not wait for a baseline that is still being taken. */
  sweep(): Promise<void>
  /** Resolves once every file's starting state is stored. */
  whenBaselined(): Promise<void>
  /**
   * Waits for the baseline and sweeps, so that earlier changes are not blamed on `cause`. `ownPaths` are files that
   * it is started on, whose changes are therefore known to be its own.
   */
  startRecording(cause: Cause, options?: { background?: boolean; ownPaths?: string[] }): Promise<Recording>
  /** For a command that is already running: it claims all that is not yet recorded. */
  recordRunningCommand(cause: Cause): Recording

  previewRestore(request: Restoring): Promise<RestorePreview>
  /** Null when nothing had to change. Throws UserError on a conflict, or when `token` is out of date. */
  restore(request: Restoring, options?: RestoreOptions): Promise<EntrySummary | null>

  /** 0 while the timeline is empty. */
  latestEntryId(): number
  /** Oldest first, each with all of its files. */
  entriesAfter(id: number, filter?: { conversation?: string }): EntrySummary[]
  onEntry(listener: (entry: EntrySummary) => void): Unsubscribe
  readonly timeline: Pick<Timeline, 'entry' | 'entries' | 'changes' | 'hasSeen' | 'tagged'>
  readonly views: Views
  status(): HistoryStatus

  readonly contents: {
    /** Spares the contents from pruning until `holder` is released. Throws UserError if one is lost and not given. */
    hold(holder: string, hashes: ContentHash[], bytes?: ContentBytes): Promise<void>
    /** For a job that packs and holds contents on a connection of its own. */
    whileUnpruned<Result>(job: () => Promise<Result>): Promise<Result>
    release(holder: string): void
    has(hash: ContentHash): boolean
    /** Throws when the content is not stored. `path` is for the error, when the timeline may not know the content. */
    read(hash: ContentHash, path?: string): Promise<Buffer>
    /** As `read`, for a content that will likely be wanted again in a moment. */
    readOften(hash: ContentHash, path?: string): Promise<Buffer>
  }

  close(): Promise<void>
}
