// A stored copy can rot. While the file is on disk, that is mended; once it is overwritten, it is too late.
import { isFolder, type Change, type StoredFile } from '../history/file-state'
import type { ReadFile } from '../history/history'
import type { TreeRow } from '../history/tree'
import { hash as hashOf, type ContentHash } from '../support/hash'
import { createYielder } from '../support/yielding'
import { lookIn, type Place } from './access'
import { isDenied, readIn } from './observe'
import type { TrackedProject } from './tracked-project'

export const readerOf =
  (place: Place): ReadFile =>
  async (path, { hash, size }) => {
    try {
      const bytes = lookIn(place, path)?.size === size ? await readIn(place, path) : undefined
      return bytes && (await hashOf(bytes)) === hash ? bytes : undefined
    } catch (error) {
      if (isDenied(error)) return undefined
      throw error
    }
  }

async function secure(project: TrackedProject, path: string, file: StoredFile): Promise<void> {
  const { history } = project
  if (await history.contents.isSound(file.hash)) return
  const bytes = await readerOf(project)(path, file)
  if (bytes) await history.contents.mend(file.hash, bytes)
}

/** Makes sure that history can give back each file that the changes replace. Needs the queue's lock. */
export async function secureReplaced(
  project: TrackedProject,
  changes: Change[],
  justPacked: Set<ContentHash>,
): Promise<void> {
  const yieldIfDue = createYielder()
  for (const { path, before } of changes) {
    if (before?.kind === 'file' && !justPacked.has(before.hash)) await secure(project, path, before)
    await yieldIfDue()
  }
}

const WORDS_READ = 200
const FILES_PER_ROUND = 200
const BYTES_PER_ROUND = 2 * 1024 * 1024

/** Checks the files that a command's words name, and those directly in a folder that they name. Needs the sweep's lock. */
export async function secureNamed(project: TrackedProject, command: string): Promise<void> {
  const { tree } = project.history
  const words = new Set(command.split(/[\s'"<>|&;()=]+/, WORDS_READ).map((word) => word.replace(/^\.\/|\/\*?$/g, '')))
  const named = [...words].flatMap((word) => (word && tree.at(word)) || [])
  const inside = named.filter(({ state }) => isFolder(state)).flatMap(({ path }) => tree.childrenOf(path))
  await secureSome(project, [...named, ...inside])
}

/**
 * Nobody knows which files a command will replace, and checking all would make each command wait. So each round checks
 * some, and the next goes on from there. Needs the sweep's lock.
 */
export async function secureNextRound(project: TrackedProject): Promise<void> {
  const { history } = project
  const from = history.fact('checked') ?? ''
  const rows = history.tree.after(from, FILES_PER_ROUND + 1)
  const count = await secureSome(project, rows)
  const next = count === rows.length ? '' : (rows[count - 1]?.path ?? '')
  if (next !== from) history.setFact('checked', next)
}

/** Gives the number of rows that fitted into a round. */
async function secureSome(project: TrackedProject, rows: TreeRow[]): Promise<number> {
  let [count, bytes] = [0, 0]
  for (const { path, state } of rows) {
    if (count >= FILES_PER_ROUND || bytes >= BYTES_PER_ROUND) break
    count++
    if (state?.kind !== 'file') continue
    await secure(project, path, state)
    bytes += state.size
  }
  return count
}
