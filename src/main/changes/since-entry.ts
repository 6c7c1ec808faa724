import { changeKindOf, isLeaf, isSameState, signatureOf, type Change } from '../history/file-state'
import { originsOf } from '../history/listing'
import { messageOf, UserError } from '../support/errors'
import { hashSync } from '../support/hash'
import { netChangesOf } from '../workspace/command-changes'
import { collectChanges, lineagesOf } from '../workspace/restore/recorded'
import type { Workspace } from '../workspace/types'
import { loadState, type ComparedFile } from './compared-file'

/** Folders come and go with their files. */
const asLeaves = ({ path, before, after }: Change): Change => ({
  path,
  before: isLeaf(before) ? before : null,
  after: isLeaf(after) ? after : null,
})

/** What differs from just before that entry, which need not exist yet, as of the last sweep. */
export async function filesSinceEntry(
  { timeline, contents }: Pick<Workspace, 'timeline' | 'contents'>,
  firstEntry: number,
): Promise<ComparedFile[]> {
  const recorded = await collectChanges(timeline.changes({ from: firstEntry }))
  const changes = (await netChangesOf(recorded))
    .map(asLeaves)
    .filter(({ before, after }) => !isSameState(before, after))
  const [lineages, sameContent] = [lineagesOf(recorded), originsOf(changes)]
  const deleted = new Map(changes.flatMap((change) => (change.after ? [] : [[change.path, change]])))

  function compared(change: Change, origin?: Change): ComparedFile {
    const { path, after } = change
    const { before } = origin ?? change
    const version = hashSync([origin?.path, signatureOf(before), signatureOf(after)].join('\0'))
    return {
      row: { path, movedFrom: origin?.path, change: changeKindOf(change), version },
      firstEntry,
      async load() {
        try {
          const base = await loadState(contents.read, before, path)
          return { base, present: await loadState(contents.read, after, path) }
        } catch (error) {
          if (error instanceof UserError) return { obstacle: messageOf(error) }
          throw error
        }
      },
    }
  }

  const files = changes.flatMap((change) => {
    if (!change.after) return []
    const from = change.before ? [] : [lineages.get(change.path)?.from, sameContent.get(change.path)]
    const origin = from.map((path) => deleted.get(path ?? '')).find(Boolean)
    if (origin) deleted.delete(origin.path)
    return [compared(change, origin)]
  })
  return [...files, ...[...deleted.values()].map((change) => compared(change))]
}
