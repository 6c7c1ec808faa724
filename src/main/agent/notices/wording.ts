import type { EntrySummary } from '../../../shared/timeline'
import type { ReadNotice } from '../../tools/types'
import { cappedList, firstLine } from '../text'

const MOST_CAUSES = 3
const LABEL_CHARACTERS = 200

export interface Changes {
  /** Files that the agent has read and that differ now. */
  read: ReadNotice[]
  /** What the timeline recorded since the agent last heard, oldest first, without the agent's own edits. */
  entries: EntrySummary[]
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

/** One notice for each file that the agent has read, and one list of the rest. */
export function wordNotices({ read, entries, conversation, isDenied, isKnown }: Changes): string[] {
  const causesByPath = new Map<string, { causes: Set<string>; change: string }>()
  for (const entry of entries) {
    // A command line can spell out what it wrote.
    const isWithheld = entry.author === 'terminal' && entry.files.some(({ path }) => isDenied(path))
    const cause = isWithheld ? 'the person, in their terminal' : causeOf(entry, conversation)
    for (const { path, change } of entry.files) {
      const earlier = causesByPath.get(path)
      const isStillNew = earlier?.change === 'added' && change === 'modified'
      causesByPath.set(path, {
        causes: (earlier?.causes ?? new Set<string>()).add(cause),
        change: isStillNew ? 'added' : change,
      })
    }
  }
  const by = (path: string): string => {
    const causes = [...(causesByPath.get(path)?.causes ?? [])].slice(-MOST_CAUSES)
    return causes.length > 0 ? ` by ${causes.join(', and by ')}` : ''
  }

  const notices = read.map(({ path, text }) => {
    const news = causesByPath.has(path) ? `was changed${by(path)}` : 'now differs from what you last saw'
    return `${path} ${news}:\n${text}`
  })
  const told = new Set(read.map(({ path }) => path))
  const others = [...causesByPath].filter(([path]) => !told.has(path) && !isKnown(path) && !isDenied(path))
  if (others.length === 0) return notices
  const list = cappedList(others.map(([path, { change }]) => `${path}: ${change}${by(path)}`))
  return [...notices, `${read.length > 0 ? 'Other files' : 'Files'} that changed:\n${list}`]
}
