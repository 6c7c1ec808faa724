import type { Change, FileState } from '../history/file-state'
import type { Sandbox, SandboxOptions, SandboxSupport } from '../sandbox/types'
import type { ContentHash } from '../support/hash'
import type { ResolvedPath } from '../workspace/paths'

/**
 * What a draft has in place of the project's, by project path. Whoever gives them holds their contents in history.
 * Folders above a state are implied. A deleted folder stays for as long as the project has something else in it.
 */
export type DraftStates = ReadonlyMap<string, FileState>

/** Equal exactly when files, links and executable bits are. Folders, leftovers and what is not copied do not count. */
export type Fingerprint = string

export interface CopyProgress {
  /** Files. */
  done: number
  total: number
}

export interface UpdateOptions {
  /** A copy that was stopped goes on from there the next time. */
  signal?: AbortSignal
  onProgress?: (progress: CopyProgress) => void
}

/** A path that is missing on one side, and why. */
export interface Omission {
  path: string
  reason: 'large' | 'unreadable'
}

/** What the copy lacks of the project, as of the last update. None of it ever counts as deleted. */
export interface NotCopied {
  /** Ignored folders and `.git`. */
  lent: string[]
  /** Files and folders that a rule denies, also inside lent folders. */
  hidden: string[]
  /** Ignored files of 1 MB or more, and what cannot be read. */
  omitted: Omission[]
}

export interface Collected {
  /**
   * In path order, folders included. `before` is what the copy had, and is `unstored` for a file that is too large for
   * history. `ignored` marks a change to one of the project's own small ignored files.
   */
  changes: Change[]
  /** Changed in a way that no state can hold. They are in no change, and the next update takes them back. */
  unstorable: Omission[]
  /** All that commands have made and that is no change: ignored or denied. A folder stands for what is in it. */
  leftovers: string[]
  /** Call it once the changes are stored. Until then the next `collect` gives them again, also after a crash. */
  commit(): Promise<void>
}

/** A draft's folder. It is only a cache of the project with the draft's states on top. Its calls run one at a time. */
export interface DraftCopy {
  /** Absolute, links resolved. */
  readonly root: string
  /**
   * Where its programs run: hand `launch` or `command().launch` to `runCommand`, `runAttached` or a terminal, with a
   * `cwd` under `sandbox.root`. An update or a write that changes what is lent ends all that runs there.
   */
  readonly sandbox: Pick<
    Sandbox,
    | 'kind'
    | 'root'
    | 'start'
    | 'launch'
    | 'launchReadOnly'
    | 'command'
    | 'watchLent'
    | 'writtenLayers'
    | 'ports'
    | 'forward'
  >
  readonly support: SandboxSupport
  readonly isContained: boolean
  /** Ends all that runs in the sandbox. The next command starts it again. */
  stopCommands(): Promise<void>
  /**
   * Makes it the present project plus `states`, touching only what differs. Leftovers stay, and whatever was not
   * collected and committed is taken back. After one that failed or was stopped, `write` and `collect` refuse until
   * another has succeeded.
   */
  update(states: DraftStates, options?: UpdateOptions): Promise<void>
  /** A file tool's change. `bytes` has the new contents. It follows no link, so `resolve` the paths first. */
  write(changes: Pick<Change, 'path' | 'after'>[], bytes: ReadonlyMap<ContentHash, Buffer>): Promise<void>
  /** What changed since the last update, write or commit. The contents of both sides are held under `holder`. */
  collect(holder: string): Promise<Collected>
  /** As of the last update, write or commit. */
  fingerprint(): Fingerprint
  notCopied(): NotCopied
  /** Where on disk a project path is to be read. In a lent folder that is the project, unless the draft has its own. */
  locate(path: string): string
  /** As `resolvePath` on the project, but through the draft's links. The result is in the project's terms. */
  resolve(input: string): ResolvedPath
  /**
   * Ends its commands. The folder and its layers are kept for this draft. One that `holdsUncollected` changes counts as
   * interrupted, so it is never deleted to make room.
   */
  close(options?: { holdsUncollected: boolean }): Promise<void>
}

export interface OpenOptions extends UpdateOptions {
  states: DraftStates
  /** What its commands may reach. STET_HOME and the project's denied paths are added to what it hides. */
  access?: SandboxOptions['access']
  /** Its commands get the machine's own network. */
  network?: boolean
  /**
   * Called first when the draft has left a folder, in which something may not have been collected. It collects, stores
   * and commits, and gives the states to use in place of `states`. Without it, such changes are taken back.
   */
  recover?: (copy: Pick<DraftCopy, 'collect'>) => Promise<DraftStates>
}

export interface DraftsUsage {
  sizeBytes: number
  limitBytes: number
}

/** The private copies of one project. */
export interface DraftFolders {
  /** Throws UserError while the draft is open, here or in another process, and when the disk has too little room. */
  open(draftId: string, options: OpenOptions): Promise<DraftCopy>
  /** Closes the draft's copy if it is open here, clears its leftovers and layers, and frees it for the next draft. */
  finish(draftId: string): Promise<void>
  /** The drafts whose process died while they were open. Their folders are kept until they are opened or finished. */
  interrupted(): string[]
  /**
   * Of the present project plus `states`. It looks at every file of the project, unless it is to be `quick`: then the
   * last look serves for as long as the timeline has not moved.
   */
  fingerprintOf(states: DraftStates, options?: { quick?: boolean }): Promise<Fingerprint>
  usage(): DraftsUsage
  close(): Promise<void>
}
