import { batchesOf } from '../support/yielding'
import type { Repository } from './repository'
import { fieldsOf } from './run-git'
import { putEntries, withScratchIndex } from './scratch-index'
import { MODES, type PathStatus } from './status'

/** The old path of each file that git takes for moved, staged or not, by its new one. */
export async function movesAmong(
  { look, gitFolder, prefix }: Repository,
  statuses: PathStatus[],
): Promise<Map<string, string>> {
  const added = statuses.filter(({ head, isPresent }) => !head && isPresent)
  const deleted = statuses.find(({ head, isPresent }) => head && !isPresent)?.head
  if (!deleted || added.length === 0) return new Map()

  const output = await withScratchIndex(gitFolder, async (index) => {
    // Git compares only what an index names. An entry with no time makes it read the file, whatever the id.
    const unread = { mode: MODES.file, id: deleted.id }
    await putEntries(
      look,
      added.map(({ path }) => [prefix + path, unread]),
      { index, anyId: deleted.id },
    )
    const options = ['--find-renames', '--diff-filter=R', '--name-status', '-z', '--ignore-submodules=dirty']
    return look(['diff-index', ...options, 'HEAD', '--', `:(literal)${prefix || '.'}`], { index })
  })
  const pairs = [...batchesOf(fieldsOf(output), 3)]
  return new Map(pairs.map(([, from = '', to = '']) => [to.slice(prefix.length), from.slice(prefix.length)]))
}
