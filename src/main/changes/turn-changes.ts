import type { CommandChanges } from '../../shared/timeline'
import { FILES_IN_A_SUMMARY, type Workspace } from '../workspace/types'

/** What a conversation changed between two places on the timeline, each move as one file. */
export async function changesOfTurn(
  { timeline, views }: Pick<Workspace, 'timeline' | 'views'>,
  { conversation, message, ...span }: { conversation: string; message: string; after: number; before?: number },
): Promise<CommandChanges | null> {
  // An earlier branch has its turns from the conversation that it was part of.
  const entries = [{ conversation }, { turns: [message] }].flatMap((filter) =>
    timeline.entries({ ...filter, ...span }, { fileLimit: 0 }),
  )
  const ids = entries.flatMap(({ id, author }) => (author === 'outside' ? [] : [id])).sort((a, b) => a - b)
  const changes = await views.ofCommand({ ids }, Number.MAX_SAFE_INTEGER)
  const movedAway = new Set(changes?.files.map(({ movedFrom }) => movedFrom))
  const files = changes?.files.filter(({ path, folder }) => !folder && !movedAway.has(path)) ?? []
  if (!changes || files.length === 0) return null
  return { ...changes, files: files.slice(0, FILES_IN_A_SUMMARY), fileCount: files.length }
}
