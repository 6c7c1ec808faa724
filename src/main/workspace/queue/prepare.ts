import { sep } from 'node:path'
import type { ContentBytes } from '../../history/file-content'
import { isFolder, isSameState, type Change, type FileState, type StoredFile } from '../../history/file-state'
import { ancestorsOf, byPath, childOf } from '../../history/project-path'
import { UserError } from '../../support/errors'
import { hash as hashOf } from '../../support/hash'
import { createYielder } from '../../support/yielding'
import { lookIn, namesInFolder } from '../access'
import { modeOf } from '../disk'
import { StaleFileError, writeFailure } from '../errors'
import { readIn, storedFileOf } from '../observe'
import type { TrackedProject } from '../tracked-project'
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

/** A mode that the change leaves alone stays the file's own, even if that has changed since. */
function fileToWrite(
  { opensLocked }: TrackedProject,
  { path, before }: Change,
  { hash, size, mode }: StoredFile,
  present: FileState,
): StoredFile {
  if (before?.kind !== 'file' || present?.kind !== 'file') return { kind: 'file', hash, size, mode }
  if (mode !== undefined && mode !== before.mode) return { ...present, hash, size, mode }
  if (!opensLocked && !((present.mode ?? 0) & OWNER_WRITE))
    throw new UserError(`${path} is read-only. Nothing was changed.`)
  return { ...present, hash, size }
}

/** Checks changes against the disk, and gives them as they are to be written, with the folders that they need. */
export async function prepareChanges(
  project: TrackedProject,
  wanted: Change[],
  given: ContentBytes,
): Promise<Prepared> {
  const { history } = project
  const changes = new Map<string, Change>()
  const fresh: Prepared['fresh'] = []

  async function presentFile(path: string, { hash, size }: StoredFile): Promise<StoredFile> {
    const stats = lookIn(project, path)
    if (!stats?.isFile() || stats.size !== size) throw new StaleFileError(path)
    // The last check before the write compares the bytes anyway, so a large file need not be read twice.
    const remembered = wanted.length === 1 ? history.contents.recent(hash) : undefined
    const bytes = remembered ?? (await readIn(project, path))
    if (!bytes || (!remembered && (await hashOf(bytes)) !== hash)) throw new StaleFileError(path)
    fresh.push({ packed: await history.contents.pack(bytes, hash) })
    return storedFileOf(stats, hash, size)
  }

  async function presentState({ path, before, after }: Change): Promise<FileState> {
    if (before?.kind === 'unstored') throw new UserError(`${path} cannot be saved first, so nothing was written.`)
    if (before?.kind === 'file') return presentFile(path, before)
    const stats = lookIn(project, path)
    if (stats?.isDirectory() && isFolder(before ?? after)) return { kind: 'folder', mode: modeOf(stats) }
    if ((await checkFor(project, path, before))()) return before
    throw new StaleFileError(path)
  }

  async function checked(change: Change): Promise<Change> {
    const { path, after } = change
    const before = await presentState(change)
    if (after?.kind === 'unstored') throw new UserError(`There is no copy of ${path}, so nothing was written.`)
    if (after?.kind !== 'file') return { path, before, after: isFolder(before) && !change.before ? before : after }
    const bytes = given.get(after.hash)
    if (bytes) fresh.push({ packed: await history.contents.pack(bytes, after.hash), bytes })
    return { path, before, after: fileToWrite(project, change, after, before) }
  }

  const yieldIfDue = createYielder()
  for (const each of wanted) {
    const { path } = each
    assertWritablePath(path)
    if (changes.has(path)) throw new Error(`${path} is in one change twice.`)
    const change = await checked(each).catch((error: unknown) => Promise.reject(writeFailure(path, error)))
    if (!isSameState(change.before, change.after)) changes.set(path, change)
    else if (!(await checkFor(project, path, change.before))()) throw new StaleFileError(path)
    await yieldIfDue()
  }
  spareFoldersInUse(project, changes)
  if (changes.size === 0) throw new UserError('The files are that way already, so nothing was written.')
  addFolders(project, changes)
  return { changes: [...changes.values()], fresh }
}

/** A folder goes only when all that is in it does. */
function spareFoldersInUse(project: TrackedProject, changes: Map<string, Change>): void {
  const needed = new Set([...changes.values()].flatMap(({ path, after }) => (after ? ancestorsOf(path) : [])))
  const going = [...changes.values()].filter(({ before, after }) => isFolder(before) && !isFolder(after))
  for (const { path, after } of going.sort(byPath).reverse()) {
    const isEmptied = namesInFolder(project, path).every((name) => changes.get(childOf(path, name))?.after === null)
    if (isEmptied && !needed.has(path)) continue
    if (after) throw new UserError(`Could not write ${path}: a folder with other files in it is in its place.`)
    changes.delete(path)
  }
}

function addFolders(project: TrackedProject, changes: Map<string, Change>): void {
  for (const { path, before } of [...changes.values()]) {
    for (const folder of before ? [] : ancestorsOf(path)) {
      const planned = changes.get(folder)
      const stats = lookIn(project, folder)
      if (planned?.after?.kind === 'folder' || stats?.isDirectory()) continue
      if (stats?.isSymbolicLink() && !planned) throw new StaleFileError(path)
      if (planned ? planned.after : stats) throw new UserError(`Could not write ${path}: ${folder} is a file.`)
      changes.set(folder, { path: folder, before: planned?.before ?? null, after: { kind: 'folder' } })
    }
  }
}
