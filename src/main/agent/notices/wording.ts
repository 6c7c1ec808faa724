import type { EntrySummary } from '../../../shared/timeline'
import type { Timeline } from '../../history/timeline'
import { counted } from '../../text/words'
import type { ReadNotice } from '../../tools/types'
import { firstLine } from '../text'
import { standingChangesOf } from './standing-changes'

const MOST_CAUSES = 3
const MOST_NAMED = 20
const LABEL_CHARACTERS = 200

export interface Changes {
  /** Files that the agent has read and that differ now. */
  read: ReadNotice[]
  /** What the timeline recorded since the agent last heard, oldest first, without the agent's own edits. */
  entries: EntrySummary[]
  timeline: Pick<Timeline, 'changes'>
  conversation: string | undefined
  isDenied(path: string): boolean
  /** The agent has a current view of it. */
  isKnown(path: string): boolean
}

function causeOf({ author, label, ambiguous, conversation }: EntrySummary, own: string | undefined): string {
  if (ambiguous) return 'one of several commands that ran at once'
  const named = firstLine(label, LABEL_CHARACTERS)
  switch (author) {
    case 'agent':
      return 'the agent of another conversation'
    case 'command':
      return conversation === own ? `the command \`${named}\`` : `the command \`${named}\` in another conversation`
    case 'terminal':
      return `the person, in their terminal (${named})`
    case 'user':
      return 'the person'
    case 'rewind':
      return `the person, who took changes back (${named})`
    case 'outside':
      return 'a program outside Stet'
  }
}

/** One notice for each cause: the diffs of the files that the agent has read, and a list of the rest. */
export function wordNotices({ read, entries, timeline, conversation, isDenied, isKnown }: Changes): string[] {
  const net = standingChangesOf(timeline.changes({ entries: entries.map(({ id }) => id) }))
  const causes = new Map(
    entries.map((entry) => {
      // A command line can spell out what it wrote.
      const isWithheld = entry.author === 'terminal' && entry.files.some(({ path }) => isDenied(path))
      return [entry.id, isWithheld ? 'the person, in their terminal' : causeOf(entry, conversation)]
    }),
  )
  const byHeading = new Map<string, { diffs: string[]; names: string[] }>()
  function noticeOf(path: string): { diffs: string[]; names: string[] } {
    const named = [...new Set(net.get(path)?.entries.map((id) => causes.get(id)))].slice(-MOST_CAUSES)
    const heading = named.length > 0 ? `Changed by ${named.join(', and by ')}:` : 'No longer as you last saw it:'
    const notice = byHeading.get(heading) ?? { diffs: [], names: [] }
    byHeading.set(heading, notice)
    return notice
  }

  for (const { path, text } of read)
    noticeOf(path).diffs.push(text.startsWith('--- ') ? text.trimEnd() : `${path}: ${text}`)
  const told = new Set(read.map(({ path }) => path))
  const others = [...net].filter(([path]) => !told.has(path) && !isKnown(path) && !isDenied(path))
  for (const [path, { change }] of others.slice(0, MOST_NAMED)) noticeOf(path).names.push(`- ${path}: ${change}`)

  const notices = [...byHeading].map(([heading, { diffs, names }]) => [heading, ...diffs, ...names].join('\n'))
  return others.length > MOST_NAMED
    ? [...notices, `Also changed: ${counted(others.length - MOST_NAMED, 'more file')}.`]
    : notices
}
