import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { whenReleased } from '../support/held-files'
import { lookUp } from '../workspace/disk'
import { asFields, type Git } from './run-git'
import type { GitEntry } from './status'

/** A copy of the index outside `.git`. It keeps its time, by which git tells which files it need not read. */
export async function withScratchIndex<Result>(
  gitFolder: string,
  work: (index: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'stet-index-'))
  const [real, index] = [join(gitFolder, 'index'), join(folder, 'index')]
  try {
    if (lookUp(real)) await cp(real, index, { preserveTimestamps: true, dereference: true })
    return await work(index)
  } finally {
    await whenReleased(() => rm(folder, { recursive: true, force: true }))
  }
}

/** By their paths in the work tree. Null takes a path out. `anyId` shows how long this repository's ids are. */
export async function putEntries(
  git: Git,
  entries: [path: string, entry: GitEntry | null][],
  { index, anyId }: { index?: string; anyId: string },
): Promise<void> {
  const nothing = { mode: '0', id: '0'.repeat(anyId.length) }
  const records = entries.map(([path, entry]) => `${(entry ?? nothing).mode} ${(entry ?? nothing).id}\t${path}`)
  if (records.length > 0) await git(['update-index', '-z', '--index-info'], { index, input: asFields(records) })
}
