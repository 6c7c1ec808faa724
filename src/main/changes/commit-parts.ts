// What of each file goes into a commit.
import { hunksIn } from '../../shared/diff'
import type { ChosenFile } from '../../shared/git'
import { readBlob, writeBlob } from '../git/blobs'
import type { CommitPath } from '../git/commit'
import type { Repository } from '../git/repository'
import type { Change } from '../history/file-state'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import { overlap } from '../text/diff/hunk-steps'
import { asSeen, diffInputOf, hasLines, loadState, withoutHunks, type ReadContent, type Sides } from './compared-file'
import type { UncommittedFile } from './since-commit'

/** Bytes are the whole file as it is to be committed, in the work tree's form. */
export interface Part {
  file: UncommittedFile
  take: 'all' | 'staged' | Buffer
}

async function linesOf(file: UncommittedFile): Promise<Sides> {
  const sides = await file.load()
  if ('obstacle' in sides || !hasLines(sides)) throw new UserError(`${file.row.path} can only be committed whole.`)
  return sides
}

/** Throws UserError when a file is not as it was seen. */
export async function chosenParts(
  differ: Differ,
  files: ReadonlyMap<string, UncommittedFile>,
  chosen: ChosenFile[],
): Promise<Part[]> {
  async function withHunks(file: UncommittedFile, ids: string[]): Promise<Part['take']> {
    const input = diffInputOf(file.row, await linesOf(file))
    const all = hunksIn(await differ.describeKept(input)).map(({ id }) => id)
    if (!ids.every((id) => all.includes(id)))
      throw new UserError(`A chosen hunk is no longer in ${file.row.path}, so nothing was done. Look at it again.`)
    const others = all.filter((id) => !ids.includes(id))
    return (others.length > 0 && (await withoutHunks(differ, input, others))) || 'all'
  }
  const parts: Part[] = []
  for (const each of chosen) {
    const file = asSeen(files, each)
    parts.push({ file, take: typeof each.take === 'string' ? each.take : await withHunks(file, each.take) })
  }
  return parts
}

/** Those changes and what hooks made of them, without whatever was uncommitted in their files before. */
export async function partsOfChanges(
  differ: Differ,
  read: ReadContent,
  files: UncommittedFile[],
  changes: Change[],
): Promise<Part[]> {
  const byPath = new Map(changes.map((change) => [change.path, change]))
  async function partOf(file: UncommittedFile): Promise<Part | undefined> {
    const { path, movedFrom = path } = file.row
    const [own, old] = [byPath.get(path), byPath.get(movedFrom)]
    if (!own && !old) return undefined
    const sides = await file.load()
    const before = await loadState(read, old?.before ?? null, path)
    const entangled = new UserError(
      `The draft's change to ${path} builds on work that is not committed. Choose what to commit in Changes.`,
    )
    if (!own || !old || (before.state !== null && !(file.origin ?? file.status).head)) throw entangled
    if ('obstacle' in sides || !before.bytes || !sides.base.bytes || !sides.present.bytes) return { file, take: 'all' }
    const merged = await differ.merge({ path, base: before.bytes, ours: sides.base.bytes, theirs: sides.present.bytes })
    if (!merged) throw entangled
    return { file, take: merged.equals(sides.present.bytes) ? 'all' : merged }
  }
  const parts: Part[] = []
  for (const file of files) {
    const part = await partOf(file)
    if (part) parts.push(part)
  }
  if (parts.length === 0) throw new UserError('The draft changed nothing that git would commit.')
  return parts
}

/** The committed bytes with the staged hunks that lie elsewhere in the file. */
async function stillStaged(
  repository: Repository,
  differ: Differ,
  file: UncommittedFile,
  committed: Buffer,
): Promise<Buffer | undefined> {
  const { row, status } = file
  if (!status.isStaged || !status.index) return undefined
  const sides = await linesOf(file)
  const blob = await readBlob(repository, status.index, row.path, sides.present.bytes)
  if ('obstacle' in blob || !sides.base.bytes) return undefined
  const input = diffInputOf(row, sides, blob.bytes)
  const taken = hunksIn(await differ.describeKept(diffInputOf(row, sides, committed)))
  const replaced = hunksIn(await differ.describeKept(input)).filter((hunk) => taken.some((own) => overlap(own, hunk)))
  const ids = replaced.map(({ id }) => id)
  const ours = (await withoutHunks(differ, input, ids)) ?? blob.bytes
  const merged = await differ.merge({ path: row.path, base: sides.base.bytes, ours, theirs: committed })
  if (!merged) throw new UserError(`What is staged of ${row.path} could not be kept beside those hunks.`)
  return merged
}

/** Stores the parts of files among git's objects. */
export async function pathsOf(repository: Repository, differ: Differ, { file, take }: Part): Promise<CommitPath[]> {
  const { status, origin } = file
  const { path } = status
  if (take === 'staged')
    return [status, origin].flatMap((own) => (own?.isStaged ? [{ path: own.path, entry: own.index }] : []))
  const leaving = origin ? [{ path: origin.path, entry: null }] : []
  const { head } = origin ?? status
  if (take === 'all' || !head) return [...leaving, { path, entry: status.isPresent ? 'present' : null }]

  const mode = status.presentMode ?? head.mode
  const staged = await stillStaged(repository, differ, file, take)
  const entry = { mode, id: await writeBlob(repository, path, take, head) }
  return [
    ...leaving,
    { path, entry, staysStaged: staged && { mode, id: await writeBlob(repository, path, staged, head) } },
  ]
}

/** For the model. Undefined when it has no lines. */
export async function unifiedDiffOf(differ: Differ, { file, take }: Part): Promise<string | undefined> {
  const sides = await file.load()
  if ('obstacle' in sides || !hasLines(sides)) return undefined
  const part = take === 'all' ? undefined : take === 'staged' ? await file.loadStaged?.(sides) : take
  const [before = null, after = null] = [sides.base.bytes, part ?? sides.present.bytes]
  return differ.unified({ path: file.row.path, before, after })
}
