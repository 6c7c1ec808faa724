import type { CommandTranscript } from '../../shared/terminal'

const LONGEST = 30_000

/** A Markdown block whose fence is longer than any run of backticks inside it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

const tailOf = (text: string): string =>
  text.length > LONGEST ? `[… earlier output left out …]\n${text.slice(-LONGEST).replace(/^\p{Surrogate}/u, '')}` : text

export const quoteSelection = (selection: string): string => `From my terminal:\n${fenced(tailOf(selection))}\n`

export function quoteCommand({ command, output, exitCode }: CommandTranscript): string {
  const status = exitCode === undefined ? '' : ` (exit status ${exitCode})`
  const lines = [command === undefined ? '' : `$ ${command}`, tailOf(output)].filter(Boolean)
  return `From my terminal${status}:\n${fenced(lines.join('\n'))}\n`
}
