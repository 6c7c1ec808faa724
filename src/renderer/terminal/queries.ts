import type { Terminal } from '@xterm/xterm'

/** Device attributes, status reports and mode reports. */
const CSI_QUERIES = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
]
const SETTING_QUERY = { intermediates: '$', final: 'q' }
const COLOUR_COMMANDS = [4, 10, 11, 12]

/** The core answers what a program asks its terminal. A second answer, from each window, would be taken for keys. */
export function leaveQueriesUnanswered({ parser }: Pick<Terminal, 'parser'>): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true)
  parser.registerDcsHandler(SETTING_QUERY, () => true)
  for (const command of COLOUR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'))
}
