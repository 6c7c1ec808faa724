import type { EntrySummary } from '../../../shared/timeline'
import { hiddenBy } from '../../permissions/path-rules'
import type { Workspace } from '../../workspace/types'
import type { Agent } from '../loop/agent'
import { wordNotices } from './wording'

/** A conversation that is taken up after weeks hears only of the latest entries. */
const MOST_ENTRIES = 100

export interface TakenChanges {
  notices: string[]
  /** All that the timeline recorded meanwhile, the agent's own edits too. */
  entries: EntrySummary[]
  /** The last entry that the agent has now heard of. */
  seen: number
}

export function recentEntries(workspace: Workspace, seen: number, limit = MOST_ENTRIES): EntrySummary[] {
  const latest = workspace.latestEntryId()
  return latest > seen ? workspace.entriesAfter(Math.max(seen, latest - limit)) : []
}

/** Tells an agent what other hands have changed since the entry `seen`. */
export async function takeChanges(
  { context, instructions }: Pick<Agent, 'context' | 'instructions'>,
  seen: number,
): Promise<TakenChanges> {
  const { workspace, folder, reads, settings, turn } = context
  const found = await reads.takeNotices(folder)
  const entries = recentEntries(workspace, seen).filter(({ id }) => id <= folder.latestEntry())
  if (found.length === 0 && entries.length === 0) return { notices: [], entries, seen }
  for (const { files } of entries) for (const { path } of files) instructions.changed(path)

  const isHidden = hiddenBy(settings.current())
  const others = entries.filter(({ author, conversation }) => author !== 'agent' || conversation !== turn.conversation)
  const notices = wordNotices({
    read: found.filter(({ path }) => !isHidden(path)),
    entries: others,
    timeline: workspace.timeline,
    conversation: turn.conversation,
    isDenied: isHidden,
    isKnown: reads.has,
  })
  const latest = entries.at(-1)?.id ?? seen
  if (latest - seen > MOST_ENTRIES) notices.push('Much has changed in the project since you last worked on it.')
  return { notices, entries, seen: latest }
}
