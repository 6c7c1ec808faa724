import type { Problem } from '../../shared/review'
import { counted } from '../text/words'

const MOST_NAMED_FILES = 10
const MOST_LISTED_ERRORS = 10
const MOST_REPORTED_FILES = 20
const MOST_QUOTED_CHARACTERS = 8000

export function listOf(paths: string[], most = MOST_NAMED_FILES): string {
  return paths.slice(0, most).join(', ') + (paths.length > most ? ` and ${paths.length - most} more` : '')
}

export const quoted = (diff: string): string =>
  diff.length <= MOST_QUOTED_CHARACTERS
    ? diff
    : `${diff.slice(0, MOST_QUOTED_CHARACTERS).toWellFormed()}\n[Cut short. Read the file to see how it stands.]`

/** Undefined when there is no error among the problems. */
export function errorsInWords(
  path: string,
  server: string,
  introduced: Problem[],
  { isChanged = true } = {},
): string | undefined {
  const errors = introduced.filter(({ severity }) => severity === 'error')
  if (errors.length === 0) return undefined
  const lines = errors
    .slice(0, MOST_LISTED_ERRORS)
    .map(({ line, message }) => `${path}:${line}: ${message.slice(0, 500).toWellFormed()}`)
  const where = isChanged ? `with your change to ${path}` : `that your changes cause in ${path}`
  return [`${server} finds ${counted(errors.length, 'new error')} ${where}:`, ...lines].join('\n')
}

/** Each report is of one file's errors. */
export function firstReports(reports: string[]): string[] {
  const rest = reports.length - MOST_REPORTED_FILES
  const more = rest > 0 ? [`There are new errors in ${counted(rest, 'more file')}.`] : []
  return [...reports.slice(0, MOST_REPORTED_FILES), ...more]
}
