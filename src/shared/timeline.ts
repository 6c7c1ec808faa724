import { z } from 'zod'
import { command } from './command'
import type { ChangeKind, FileDiff, LineCounts } from './diff'

export const authorSchema = z.enum(['agent', 'command', 'terminal', 'outside', 'user', 'rewind'])
export type Author = z.infer<typeof authorSchema>

export interface EntryFile {
  path: string
  change: ChangeKind
  /** On the added half of a rename. */
  movedFrom?: string
  /** Too large to store, or an ignored folder, so it cannot be brought back. */
  unstored?: boolean
  /** A folder is listed only when nothing in it is: it is empty, or its mode changed. */
  folder?: boolean
}

export interface EntrySummary {
  id: number
  /** A command's entry grows while it runs, and gets a new id each time. This was its first. */
  firstId?: number
  /** ISO 8601. */
  time: string
  author: Author
  /** For a command, its command line. */
  label: string
  conversation?: string
  turn?: string
  /** The start of the prompt that began the turn. */
  turnTitle?: string
  /** Several commands ran at once, so the cause is not known. */
  ambiguous: boolean
  /** Some of its contents were dropped to keep history under its cap. */
  pruned: boolean
  /** The undo or rewind that took this entry back whole, unless that was itself undone or rewound. */
  undoneBy?: number
  isPartlyUndone?: boolean
  fileCount: number
  /** The first few of `fileCount`. */
  files: EntryFile[]
}

/** What an entry changed, or several as one. */
export interface ListedChanges extends Pick<EntrySummary, 'id' | 'time' | 'author' | 'fileCount'> {
  /** The first of `fileCount`. Of several entries, each file names those that changed it, oldest first. */
  files: (EntryFile & { entries?: number[] })[]
}

export interface CommandChanges extends ListedChanges {
  entries: number[]
  ambiguous: boolean
  /** Some came so long after its start that they are as likely the person's. */
  mayBeOthers: boolean
  reverted?: 'wholly' | 'partly'
}

export interface HistoryStatus {
  baseline: { done: number; total: number } | 'ready'
  sizeBytes: number
  limitBytes: number
  /** Such as a watcher that ran out of handles, or a damaged database that was set aside. */
  warnings: string[]
}

const entryId = z.number().int().positive()

const commandEntriesSchema = z.union([
  z.object({ ids: z.array(entryId) }),
  /** Those of a recording that may still be open, and began after that entry. */
  z.object({ run: z.number().int(), after: z.number().int() }),
])
export type CommandEntries = z.infer<typeof commandEntriesSchema>
export type CommandRun = Extract<CommandEntries, { run: number }>

/** The file's changes in these entries count too. */
const earlier = z.array(entryId).optional()

const chosenFiles = {
  paths: z.array(z.string()).optional(),
  /** Those of `paths` whose present content history does not store may be lost for good. */
  discardsUnstored: z.boolean().optional(),
}

export const restoreRequestSchema = z.discriminatedUnion('kind', [
  /** Back to the state just before the entry. */
  z.object({ kind: z.literal('rewind'), entry: entryId, ...chosenFiles }),
  /** Reverses the entries and keeps all other work. */
  z.object({
    kind: z.literal('undo'),
    entries: z.array(entryId).min(1),
    /** Passes over what is undone already, and holds back what is only inferred to be the agent's. */
    toMessage: z.boolean().optional(),
    skipsUndone: z.boolean().optional(),
    ...chosenFiles,
  }),
])
export type RestoreRequest = z.infer<typeof restoreRequestSchema>

export interface LeftAlone {
  path: string
  /**
   * - `lost`, `pruned`: history has no copy to bring back.
   * - `blocked`: something else is in its place.
   * - `unstored`: its present content would be lost for good.
   * - `last-copy`, `ignored`, `inferred`: it may be the person's to keep.
   */
  kind: 'lost' | 'pruned' | 'blocked' | 'unstored' | 'last-copy' | 'ignored' | 'inferred'
  reason: string
  /** It is restored when it is named in `paths`. */
  selectable: boolean
}

export interface RestorePreview {
  /** Identifies what was shown, and holds for any choice among it. Applying is refused when those files have changed. */
  token: string
  /** What restoring would do to each file, and who made the changes that it takes back. */
  files: (EntryFile & { authors: Author[]; ambiguous: boolean })[]
  /** An undo with conflicts writes nothing. */
  conflicts: string[]
  leftAlone: LeftAlone[]
  warnings: string[]
}

export const timelineCommands = {
  /** Newest first. `path` keeps entries with a file whose path holds that text, or with `exact`, is it. */
  'timeline.list': command<{ entries: EntrySummary[]; hasMore: boolean }>()(
    z.object({
      before: entryId.optional(),
      limit: z.number().int().min(1).max(1000),
      authors: z.array(authorSchema).optional(),
      path: z.string().optional(),
      exact: z.boolean().optional(),
    }),
  ),
  /** One entry with all of its files, or with its first few. */
  'timeline.entry': command<EntrySummary>()(z.object({ id: entryId, isBrief: z.boolean().optional() })),
  /** Null where lines cannot be counted. With `path`, only that file counts. */
  'timeline.counts': command<Record<number, LineCounts | null>>()(
    z.object({ ids: z.array(entryId).max(200), path: z.string().optional(), earlier }),
  ),
  'timeline.diff': command<FileDiff>()(z.object({ id: entryId, path: z.string(), earlier })),
  /** Null while the command has changed nothing. */
  'timeline.commandChanges': command<CommandChanges | null>()(
    z.object({ of: commandEntriesSchema, fileLimit: z.number().int().positive() }),
  ),
  /** The files that differ between just before the entry and now. */
  'timeline.filesSince': command<EntryFile[]>()(z.object({ id: entryId })),
  'timeline.diffSince': command<FileDiff>()(z.object({ id: entryId, path: z.string() })),
  'timeline.preview': command<RestorePreview>()(z.object({ request: restoreRequestSchema })),
  /** From the file as it is to the file as restoring would leave it. */
  'timeline.previewDiff': command<FileDiff>()(z.object({ request: restoreRequestSchema, path: z.string() })),
  /** Stops running turns first. Null when nothing had to change. */
  'timeline.restore': command<EntrySummary | null>()(z.object({ request: restoreRequestSchema, token: z.string() })),
  'timeline.status': command<HistoryStatus>()(z.object({})),
}

export type TimelineEvent =
  | { type: 'timeline.entry'; entry: EntrySummary }
  /** History was pruned, so a loaded list is out of date. `versions` counts the contents that entries lost. */
  | { type: 'timeline.pruned'; versions: number; freedBytes: number; limitBytes: number }
  | { type: 'timeline.status'; status: HistoryStatus }
