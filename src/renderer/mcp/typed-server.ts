import type { McpServerSetting } from '../../shared/mcp-settings'

export const isAddress = (target: string): boolean => /^\s*https?:\/\//i.test(target)

/** Quotes hold spaces. A backslash is plain, as in a Windows path. */
function wordsOf(line: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g
  if (line.replace(word, '').trim()) throw new Error('A quote in the command is not closed.')
  return (line.match(word) ?? []).map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

function pairsOf(text: string, separator: string, example: string): Record<string, string> | undefined {
  const lines = text.split('\n').filter((line) => line.trim())
  const pairs = lines.map((line, index) => {
    const at = line.indexOf(separator)
    const name = line.slice(0, at).trim()
    if (at < 0 || !/^[\w-]+$/.test(name)) throw new Error(`Line ${index + 1} is not of the form ${example}.`)
    return [name, line.slice(at + 1).trim()] as const
  })
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined
}

/** `extras` has a header or a variable on each line. Throws with words for the person. */
export function typedServer(target: string, extras: string): McpServerSetting {
  if (isAddress(target)) {
    const url = target.trim()
    const headers = pairsOf(extras, ':', 'Name: value')
    return { type: /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http', url, ...(headers && { headers }) }
  }
  const [command = '', ...args] = wordsOf(target)
  if (/^\w+=/.test(command)) throw new Error('No shell runs the command. Put its variables in the field below it.')
  const env = pairsOf(extras, '=', 'NAME=value')
  return { command, ...(args.length > 0 && { args }), ...(env && { env }) }
}
