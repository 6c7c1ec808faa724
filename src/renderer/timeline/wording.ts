import type { Author, EntrySummary } from '../../shared/timeline'
import { counted, plural } from '../ui/format'

export const AUTHOR_NAMES: Record<Author, string> = {
  agent: 'Agent',
  command: 'Command',
  terminal: 'Terminal',
  outside: 'Outside',
  user: 'You',
  rewind: 'Rewind',
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' })

export const formatClock = (time: string): string => clock.format(new Date(time))
export const formatMoment = (time: string): string => moment.format(new Date(time))

export function formatDay(time: string, now: Date): string {
  const date = new Date(time)
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1)
  if (date.toDateString() === now.toDateString()) return 'Today'
  return date.toDateString() === yesterday.toDateString() ? 'Yesterday' : calendar.format(date)
}

export const shownPath = ({ path, folder }: { path: string; folder?: boolean }): string => (folder ? `${path}/` : path)

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** Such as `config.py` or `config.py and 4 more`. */
export function summarizeFiles({ files, fileCount }: Pick<EntrySummary, 'files' | 'fileCount'>): string {
  if (!files[0]) return plural(fileCount, 'file')
  const name = nameOf(files[0].path)
  return fileCount === 1 ? name : `${name} and ${counted(fileCount - 1)} more`
}

export const PRUNED = 'Some contents of this change were dropped to keep history within its size limit.'
export const UNSTORED = 'History has no copy, so it cannot be brought back. It may be too large, or an ignored folder.'
export const AMBIGUOUS = 'Several commands ran at once, so it is not certain which of them made this change.'

/** A command line can be a whole script. */
export const shorten = (label: string): string => (label.length > 300 ? `${label.slice(0, 300)}…` : label)

/** An agent's edit, in the room of one row: its files by name alone, and no tool's name for what is simply an edit. */
export function briefLabel({ author, label, files }: Pick<EntrySummary, 'author' | 'label' | 'files'>): string {
  if (author !== 'agent') return label
  return files
    .reduce((brief, { path }) => brief.replace(` ${path}`, () => ` ${nameOf(path)}`), label)
    .replace(/^(Multi|Notebook)Edit /, 'Edit ')
}
