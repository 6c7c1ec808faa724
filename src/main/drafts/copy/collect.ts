import type { Packed } from '../../history/contents'
import { isFolder, isSameState, type Change, type FileState } from '../../history/file-state'
import { originsOf } from '../../history/listing'
import { ancestorsOf } from '../../history/project-path'
import { observe, SIZE_LIMITS } from '../../workspace/observe'
import { termOf } from '../fingerprint'
import type { Collected } from '../types'
import { TO_READ } from './disk'
import type { Entry, Facts } from './manifest'
import { holdAll } from './originals'
import { settledStampFrom } from './stamp'
import type { Survey } from './survey'
import type { TrackedCopy } from './tracked-copy'

export interface Collection {
  result: Omit<Collected, 'commit'>
  /** What the entries are to become. */
  entries: { path: string; before: Entry | undefined; after: Entry | null }[]
  /** What the unstorable files add to the fingerprint. */
  unstorableSum: bigint
  denied: string[]
}

const CONTENTS_PER_BATCH = 500
const BYTES_PER_BATCH = 4 * 1024 * 1024

/** Makes changes of a survey, and holds both of their sides. Nothing may be pruned meanwhile. */
export async function collect(
  copy: TrackedCopy,
  survey: Survey,
  deniedPaths: string[],
  holder: string,
): Promise<Collection> {
  const { project, disk, manifest, originals } = copy
  const { history } = project
  const denied = new Set(deniedPaths.map(withoutSlash))
  const isInDenied = (path: string): boolean => ancestorsOf(path).some((folder) => denied.has(folder))
  const added = survey.added.map(withoutSlash).filter((path) => !denied.has(path) && !isInDenied(path))
  const outermostDenied = [...denied].filter((path) => !isInDenied(path))
  const holdsUncopied = uncopiedFinder(manifest.facts)
  const leftovers = [...survey.leftovers, ...outermostDenied].sort()
  const result: Collection['result'] = { changes: [], unstorable: [], leftovers }
  const collection: Collection = { result, entries: [], unstorableSum: 0n, denied: outermostDenied }
  let batch: Packed[] = []
  let batchBytes = 0

  function hold(packed: Packed): void {
    batchBytes += packed.data?.length ?? 0
    if (batch.push(packed) < CONTENTS_PER_BATCH && batchBytes < BYTES_PER_BATCH) return
    holdAll(history, holder, batch)
    batch = []
    batchBytes = 0
  }

  async function heldStateOf(entry: Entry | undefined): Promise<FileState> {
    if (entry?.state.kind !== 'file') return entry?.state ?? null
    const packed = await originals.pack(entry)
    if (packed) hold(packed)
    const { size, mode = 0 } = entry.state
    return packed ? entry.state : { kind: 'unstored', reason: 'unreadable', size, mode, modifiedMs: 0 }
  }

  async function collectPath(path: string): Promise<void> {
    const entry = manifest.get(path)
    const lookedAt = Date.now()
    const stats = disk.reach(path, TO_READ)
    const seen = await disk.whileReadable(path, stats, () =>
      observe({ root: disk.root, history }, path, stats, SIZE_LIMITS.pinned),
    )
    // It is changing under our hands, so it is left to the next time.
    if (!seen) return
    const after = withoutInode(seen.state)
    if (after?.kind === 'unstored') {
      result.unstorable.push({ path, reason: after.reason === 'large' ? 'large' : 'unreadable' })
      collection.unstorableSum += termOf(path, after) - termOf(path, entry?.state ?? null)
      return
    }
    if (isSameState(entry?.state ?? null, after)) return

    const stamp = stats?.isFile() ? settledStampFrom(stats, lookedAt) : null
    collection.entries.push({ path, before: entry, after: after && { state: after, stamp, ignored: entry?.ignored } })
    if (after === null && isFolder(entry?.state) && holdsUncopied(path)) return
    if (seen.packed) hold(seen.packed)
    result.changes.push({ path, before: await heldStateOf(entry), after, ...(entry?.ignored && { ignored: true }) })
  }

  await disk.visit(async () => {
    for (const path of [...survey.changed, ...added].sort()) {
      await collectPath(path)
      await disk.breathe()
    }
  })
  holdAll(history, holder, batch)
  history.contents.forgetRecent()

  const origins = originsOf(result.changes)
  for (const change of result.changes) if (origins.has(change.path)) change.movedFrom = origins.get(change.path)
  return collection
}

/** An entry that an update or a write has replaced since is newer, and stays. */
export function commit({ manifest, originals }: TrackedCopy, { entries, denied }: Collection): void {
  const deleted = new Set(manifest.facts.deleted)
  const current = entries.filter(({ path, before }) => manifest.get(path)?.state === before?.state)
  for (const { path, before, after } of current) {
    manifest.set(path, after)
    if (after?.state.kind === 'file') originals.hold(after.state.hash)
    if (after) deleted.delete(path)
    else if (before?.ignored || ancestorsOf(path).some((folder) => manifest.facts.lent.includes(folder)))
      deleted.add(path)
  }
  manifest.facts = { ...manifest.facts, deleted: [...deleted], denied }
  originals.flush()
  manifest.save()
}

const withoutSlash = (path: string): string => path.replace(/\/$/, '')

/** The copy's inodes mean nothing in the project. */
const withoutInode = (state: Change['after']): FileState =>
  state?.kind === 'file' ? { kind: 'file', hash: state.hash, size: state.size, mode: state.mode } : state

/** Tells the folders in which the project has something that the copy never had, so that no command can have emptied them. */
function uncopiedFinder({ lent, hidden, omitted }: Facts): (folder: string) => boolean {
  const uncopied = [...lent, ...hidden, ...omitted.map(({ path }) => path)]
  const holders = new Set(uncopied.flatMap((path) => [path, ...ancestorsOf(path)]))
  return (folder) => holders.has(folder) || ancestorsOf(folder).some((above) => lent.includes(above))
}
