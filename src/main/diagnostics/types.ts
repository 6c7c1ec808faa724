import type { ChangeKind } from '../../shared/diff'
import type { FileDiagnostics } from '../../shared/review'
import type { Launcher } from '../support/program'

/** Larger files are not sent to a server. */
export const MOST_CHECKED_BYTES = 2 * 1024 * 1024
export const TOO_LARGE = 'The file is too large to check.'

/** A copy of the project, as the programs that `launch` starts see it. */
export interface CopyPlace {
  root: string
  launch: Launcher
  isContained: boolean
}

/** Files that differ from the disk, by path. Null: no file. */
export type Tree = ReadonlyMap<string, { bytes: Buffer } | null>

/** The project as it is without and with a change. */
export interface Trees {
  before: Tree
  after: Tree
}

/** One file of the change is compared. */
export interface Check extends Trees {
  path: string
  /** Where the file is in `before`. */
  movedFrom?: string
  encoding?: string
}

/** What a change introduces in files that it leaves alone. */
export interface OtherFiles {
  /** Of those that were checked, by path. */
  results: Map<string, FileDiagnostics>
  /** How many should have been. */
  count: number
}

export interface DiskChange {
  path: string
  change: ChangeKind
}

export interface Diagnostics {
  /** A server is known for this kind of file. It may not be installed. */
  covers(path: string): boolean
  isRunningFor(path: string): boolean
  /** Starts the server if need be. Never rejects. */
  check(check: Check): Promise<FileDiagnostics>
  /** Starts the servers if need be. One that fails checks no file. */
  checkOthers(trees: Trees): Promise<OtherFiles>
  /** Tells the servers that are running, and starts none. */
  changedOnDisk(files: DiskChange[]): void
  close(): Promise<void>
}
