import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isFolder, isLeaf, type Change } from '../../history/file-state'
import { ancestorsOf, byPath } from '../../history/project-path'
import { UserError } from '../../support/errors'
import type { ContentHash } from '../../support/hash'
import { removeOwn, renameOwn } from '../../support/held-files'
import { modeOf } from '../../workspace/disk'
import { withMode } from '../project/overrides'
import { isInLent, type Snapshot } from '../project/snapshot'
import { TO_WRITE } from './disk'
import { isIgnored } from './leftovers'
import type { Entry } from './manifest'
import { placeBytes, placeFolder, placeLink, setMode } from './place'
import type { TrackedCopy } from './tracked-copy'

export type Write = Pick<Change, 'path' | 'after'>

export interface WriteRequest {
  changes: Write[]
  bytes: ReadonlyMap<ContentHash, Uint8Array>
}

/** Writes a file tool's changes. All new files are first made in `staging`, so a full disk leaves the copy as it was. */
export async function write(
  copy: TrackedCopy,
  snapshot: Snapshot,
  request: WriteRequest,
  staging: string,
): Promise<void> {
  const { disk, manifest, originals } = copy
  const changes = request.changes.toSorted(byPath)
  const replaced = new Set(changes.map(({ path }) => path))
  const deleted = new Set(manifest.facts.deleted)
  mkdirSync(staging, { recursive: true })
  try {
    await disk.visit(async () => {
      for (const change of changes) refuseDetour(copy, change, replaced)
      const staged = new Map<string, { file: string; entry: Entry }>()
      for (const [index, { path, after }] of changes.entries()) {
        const file = join(staging, String(index))
        removeOwn(file)
        const state = withMode(snapshot, path, after)
        if (state && isLeaf(state)) staged.set(path, { file, entry: await stage(copy, file, state, request.bytes) })
      }

      for (const { path, after } of changes) {
        const isLentAway = isInLent(snapshot, path) && !ancestorsOf(path).some((folder) => deleted.has(folder))
        if (after || isLentAway) for (const folder of ancestorsOf(path)) await makeFolder(copy, folder)
        const found = disk.reach(path, TO_WRITE)
        const leaf = staged.get(path)
        if (after?.kind === 'folder') await makeFolder(copy, path, after.mode)
        else {
          if (found && (!leaf || found.isDirectory())) await disk.remove(path)
          if (leaf) renameOwn(leaf.file, disk.at(path))
          manifest.set(path, leaf?.entry ?? null)
        }
        if (after) deleted.delete(path)
        else if (isIgnored(snapshot, path, false)) deleted.add(path)
      }
    })
  } finally {
    removeOwn(staging, { recursive: true })
    manifest.facts.deleted = [...deleted]
    originals.flush()
    manifest.save()
  }
}

function refuseDetour({ disk, manifest }: TrackedCopy, { path, after }: Write, replaced: Set<string>): void {
  const names = path.split(process.platform === 'win32' ? /[\\/:]/ : '/')
  if (names.some((name) => name === '' || name === '.' || name === '..' || name.includes('\0'))) {
    throw new UserError(`${path} is not a path inside the project.`)
  }
  // Where lent folders are linked, the link gives way to a folder of the draft's own.
  const isLent = (folder: string): boolean =>
    !manifest.get(folder) && [...ancestorsOf(folder), folder].some((each) => manifest.facts.lent.includes(each))
  for (const folder of after ? ancestorsOf(path) : []) {
    const stats = disk.reach(folder, TO_WRITE)
    if (!stats || stats.isDirectory() || replaced.has(folder) || isLent(folder)) continue
    const kind = stats.isSymbolicLink() ? 'a symbolic link' : 'a file'
    throw new UserError(`Could not write ${path}: in the draft, ${folder} is ${kind} and not a folder.`)
  }
}

async function stage(
  copy: TrackedCopy,
  file: string,
  state: Entry['state'],
  given: WriteRequest['bytes'],
): Promise<Entry> {
  const { contents } = copy.project.history
  if (state.kind === 'link') {
    placeLink(file, state.target)
    return { state, stamp: null }
  }
  if (state.kind !== 'file') throw new UserError('A file that is too large for history cannot be written in a draft.')
  const view = given.get(state.hash)
  const bytes = view ? Buffer.from(view.buffer, view.byteOffset, view.byteLength) : await contents.read(state.hash)
  const mode = modeOf(placeBytes(file, bytes, state.mode))
  const entry = { state: { kind: 'file' as const, hash: state.hash, size: bytes.length, mode }, stamp: null }
  if (!contents.has(state.hash)) return { ...entry, original: copy.originals.append(bytes) }
  copy.originals.hold(state.hash)
  return entry
}

async function makeFolder({ disk, manifest }: TrackedCopy, path: string, mode?: number): Promise<void> {
  const found = disk.reach(path, TO_WRITE)
  const isThere = found?.isDirectory()
  if (isThere && mode === undefined && isFolder(manifest.get(path)?.state)) return
  if (!isThere) await disk.remove(path)
  const stats = setMode(disk.at(path), found && isThere ? found : placeFolder(disk.at(path)), mode)
  manifest.set(path, { state: { kind: 'folder', mode: modeOf(stats) }, stamp: null })
}
