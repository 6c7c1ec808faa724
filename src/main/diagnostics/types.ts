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

/** One file is compared, in the project as it is without and with a change. */
export interface Check {
  path: string
  /** Where the file is in `before`. */
  movedFrom?: string
  encoding?: string
  before: Tree
  after: Tree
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
  /** Tells the servers that are running, and starts none. */
  changedOnDisk(files: DiskChange[]): void
  close(): Promise<void>
}
