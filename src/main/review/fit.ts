// Fits the files of a review to the project as it is now, and lays further changes over them.
import type { FileState } from '../history/file-state'
import { createYielder } from '../support/yielding'
import { withBase, withProposed } from './file/carry'
import { markOf, type FileUnderReview } from './file/file-under-review'
import type { ReviewTexts } from './file/texts'

/** What the files take to be in the project, at every path that they touch. */
export function expectedStates(files: FileUnderReview[]): Map<string, FileState> {
  const expected = new Map<string, FileState>(files.map(({ proposed }) => [proposed.path, null]))
  for (const { base } of files) if (base.state) expected.set(base.path, base.state)
  return expected
}

/** `present` has what is at the paths that were looked at. A file at none of them is given back as it is. */
export async function fitFiles(
  files: FileUnderReview[],
  present: ReadonlyMap<string, FileState>,
  texts: ReviewTexts,
): Promise<FileUnderReview[]> {
  const owned = new Set(files.flatMap(({ base }) => (base.state ? [base.path] : [])))
  const inTheWay = (path: string): FileState => (owned.has(path) ? null : (present.get(path) ?? null))
  const yieldIfDue = createYielder()

  async function fit(file: FileUnderReview): Promise<FileUnderReview> {
    const { base, proposed, kept } = file
    if (!present.has(base.path)) return file
    const fitted = await withBase(file, base.state ? (present.get(base.path) ?? null) : inTheWay(base.path), texts)
    const isMoved = base.path !== proposed.path && (kept.path === proposed.path || markOf(file) === 'rejected')
    const result = isMoved && inTheWay(proposed.path) ? { ...fitted, conflict: `${proposed.path} now exists.` } : fitted
    return result.conflict !== undefined && result.conflict === file.conflict ? file : result
  }

  const fitted: FileUnderReview[] = []
  for (const file of files) {
    fitted.push(await fit(file))
    await yieldIfDue()
  }
  return fitted
}

/**
 * Lays `incoming`, whose bases are the proposed versions of `files` or else the project's, over them.
 * `ids` says which file each has become.
 */
export async function layOver(
  files: FileUnderReview[],
  incoming: FileUnderReview[],
  texts: ReviewTexts,
): Promise<{ files: FileUnderReview[]; ids: number[] }> {
  const keyOf = ({ path, state }: FileUnderReview['base']): string => `${state ? 'present' : 'absent'} ${path}`
  const byProposed = new Map(files.map((file) => [keyOf(file.proposed), file]))
  const byId = new Map(files.map((file) => [file.id, file]))
  const ids: number[] = []
  const yieldIfDue = createYielder()
  for (const next of incoming) {
    const earlier = byProposed.get(keyOf(next.base))
    const { encoding = earlier?.encoding, lastCall } = next
    const file = earlier ? { ...(await withProposed({ ...earlier, encoding }, next.proposed, texts)), lastCall } : next
    byId.set(file.id, file)
    ids.push(file.id)
    await yieldIfDue()
  }
  return { files: [...byId.values()], ids }
}
