import type { Author, EntrySummary } from '../../shared/timeline'

export const AUTHOR_NAMES: Record<Author, string> = {
  agent: 'Agent',
  command: 'Agent’s command',
  terminal: 'Terminal',
  outside: 'Another program',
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

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

export function splitPath(path: string): { folder: string; name: string } {
  const start = path.lastIndexOf('/') + 1
  return { folder: path.slice(0, start), name: path.slice(start) }
}

/** Such as `config.py` or `config.py and 4 more`. */
export function summarizeFiles({ files, fileCount }: Pick<EntrySummary, 'files' | 'fileCount'>): string {
  const first = files[0]
  if (!first) return countOf(fileCount, 'file')
  const { name } = splitPath(first.path)
  return fileCount === 1 ? name : `${name} and ${(fileCount - 1).toLocaleString('en')} more`
}
