export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

const counts = new Intl.NumberFormat('en')

/** "1,200". `toLocaleString` would build its format anew each time, which shows in a list. */
export const counted = (count: number): string => counts.format(count)

/** "1 file", "1,200 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${counted(count)} ${count === 1 ? one : many}`
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' })
const dayOfYear = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

/** The time for today and the day otherwise, so that it needs no timer to stay true. */
export function shortTime(iso: string): string {
  const time = new Date(iso)
  const now = new Date()
  if (time.toDateString() === now.toDateString()) return timeOfDay.format(time)
  return (time.getFullYear() === now.getFullYear() ? dayOfYear : fullDate).format(time)
}
