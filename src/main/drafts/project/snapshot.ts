import type { FileState } from '../../history/file-state'
import { ancestorsOf, parentOf } from '../../history/project-path'
import type { IgnoreRules } from '../../workspace/sweep/ignore-rules'
import type { NotCopied } from '../types'

export interface ProjectPlace {
  root: string
  /** Stet's own data, where it lies inside the project. */
  ownFolders: string[]
}

/** What the worker needs to know of the deny rules, which are matched on the main thread. */
export interface RulesOutline {
  /** Equal for equal rules. */
  key: string
  /** Only a path with such a name needs a verdict. */
  names: RegExp
}

/** A file, link or folder that a copy is to have. */
export interface ProjectFile {
  path: string
  size: number
  mode: number
  modifiedMs: number
  /** History's stamp. Null while the file is too recent for one. */
  stamp: string | null
  /** Those of its folder. */
  rules: IgnoreRules
  /** Unset for a file whose hash nobody has needed yet. */
  state?: NonNullable<FileState>
}

export interface ProjectFolder extends NotCopied {
  /** Equal for two listings between which nothing changed. */
  digest: string | null
  rules: IgnoreRules
  children: Map<string, ProjectFile>
  /** Where `.git` is a file, as in a submodule. */
  gitFile?: string
  /** History was asked for the hashes of its files. */
  wasLookedUp?: boolean
  /** Its files' part of the fingerprint. */
  sum?: bigint
}

/** The project at one look. Folders that did not change are shared with the look before. */
export interface Snapshot extends NotCopied {
  folders: Map<string, ProjectFolder>
  /** Equal while the ignore rules of all its folders are. */
  ignoreRulesKey: string
  /** For each lent folder: differs once something in it was added, removed or replaced. */
  lentVersions: Map<string, string>
}

export const emptySnapshot = (): Snapshot => ({
  folders: new Map(),
  ignoreRulesKey: '',
  lent: [],
  hidden: [],
  omitted: [],
  lentVersions: new Map(),
})

export const fileAt = ({ folders }: Snapshot, path: string): ProjectFile | undefined =>
  folders.get(parentOf(path))?.children.get(path)

export function* filesBeneath(snapshot: Snapshot, folder: string): Generator<ProjectFile> {
  for (const file of snapshot.folders.get(folder)?.children.values() ?? []) {
    yield file
    if (file.state?.kind === 'folder') yield* filesBeneath(snapshot, file.path)
  }
}

export const isInLent = ({ lentVersions }: Snapshot, path: string): boolean =>
  ancestorsOf(path).some((folder) => lentVersions.has(folder))

export const isUnreadable = (state: FileState | undefined): boolean =>
  state?.kind === 'unstored' && state.reason === 'unreadable'
