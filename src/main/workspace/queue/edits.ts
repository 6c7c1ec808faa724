import { sep } from 'node:path'
import { isSameState, type Change, type StoredFile } from '../../history/file-state'
import { ancestorsOf } from '../../history/project-path'
import { UserError } from '../../support/errors'
import { hash as hashOf } from '../../support/hash'
import { locate, lookAt } from '../disk'
import { StaleFileError, writeFailure } from '../errors'
import { readPlain, SIZE_LIMITS, storedFileOf } from '../observe'
import type { TrackedProject } from '../tracked-project'
import type { FileChange } from '../types'
import { checkFor } from './compare'
import type { Writing } from './writer'

type Prepared = Pick<Writing, 'changes' | 'fresh'>

const OWNER_WRITE = 0o200

function assertWritablePath(path: string): void {
  const isForbidden = (name: string): boolean => ['', '.', '..', '.git'].includes(name.toLowerCase())
  if (path.split(sep === '/' ? '/' : /[\\/]/).some(isForbidden)) {
    throw new UserError(`${path} is not a path that Stet writes: it must lie in the project and outside .git.`)
  }
}

/** Checks a tool's changes against the disk, and gives them as states, with the folders that they need. */
export async function prepareEdits(project: TrackedProject, edits: FileChange[]): Promise<Prepared> {
  const changes = new Map<string, Change>()
  const fresh: Prepared['fresh'] = []
  const store = async (bytes: Buffer, hash?: string): Promise<string> => {
    const packed = await project.history.contents.pack(bytes, hash)
    fresh.push({ packed, bytes })
    return packed.hash
  }

  async function presentFile({ path, expected }: FileChange): Promise<StoredFile | null> {
    const stats = lookAt(project.root, path)
    if (expected === null && !stats) return null
    if (expected === null || !stats?.isFile() || stats.size > SIZE_LIMITS.pinned) throw new StaleFileError(path)

    // The last check before the write compares the bytes anyway, so a large file need not be read twice.
    const remembered = edits.length === 1 ? project.history.contents.recent(expected) : undefined
    const bytes = remembered ?? (await readPlain(locate(project.root, path)))
    if (!bytes || (!remembered && (await hashOf(bytes)) !== expected)) throw new StaleFileError(path)
    return storedFileOf(stats, await store(bytes, expected), bytes.length)
  }

  async function changeOf(edit: FileChange): Promise<Change> {
    const { path, next } = edit
    const before = await presentFile(edit)
    if (!next) return { path, before, after: null }
    if (before && !((before.mode ?? 0) & OWNER_WRITE)) throw new UserError(`${path} is read-only. Nothing was changed.`)
    const mode = next.mode === undefined ? before?.mode : next.mode & 0o7777
    const hash = await store(next.bytes, next.hash)
    return { path, before, after: { ...before, kind: 'file', hash, size: next.bytes.length, mode } }
  }

  for (const edit of edits) {
    assertWritablePath(edit.path)
    if (changes.has(edit.path)) throw new Error(`${edit.path} is in one change twice.`)
    const change = await changeOf(edit).catch((error: unknown) => Promise.reject(writeFailure(edit.path, error)))
    if (!isSameState(change.before, change.after)) changes.set(edit.path, change)
    else if (!(await checkFor(project, edit.path, change.before))()) throw new StaleFileError(edit.path)
  }
  if (changes.size === 0) throw new UserError('The files are that way already, so nothing was written.')
  addFolders(project, changes)
  return { changes: [...changes.values()], fresh }
}

function addFolders({ root }: TrackedProject, changes: Map<string, Change>): void {
  for (const { path, before } of [...changes.values()]) {
    for (const folder of before ? [] : ancestorsOf(path)) {
      const planned = changes.get(folder)
      const stats = lookAt(root, folder)
      if (planned?.after?.kind === 'folder' || stats?.isDirectory()) continue
      if (stats?.isSymbolicLink()) throw new StaleFileError(path)
      if (planned ? planned.after : stats) throw new UserError(`Could not write ${path}: ${folder} is a file.`)
      changes.set(folder, { path: folder, before: planned?.before ?? null, after: { kind: 'folder' } })
    }
  }
}
