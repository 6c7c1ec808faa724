import type { Prompt } from '@modelcontextprotocol/client'
import { UserError } from '../support/errors'

type Declared = NonNullable<Prompt['arguments']>

const WORD = /(?:([\w.-]+)=)?(?:"([^"]*)"(?!\S)|(\S+))/g

export const usageOf = (declared: Declared = []): string =>
  declared.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ')

/** Values go in order, or by `name=value`. Quotes hold spaces, and the last argument takes all that is left. */
export function argumentsFrom(
  typed: string,
  command: string,
  declared: Declared = [],
): { values: Record<string, string>; rest: string } {
  const values = new Map<string, string>()
  let rest = ''
  for (const match of typed.matchAll(WORD)) {
    const [whole, key, quoted, bare = ''] = match
    const open = declared.filter(({ name }) => !values.has(name))
    const [next] = open
    const left = typed.slice(match.index)
    if (key !== undefined && open.some(({ name }) => name === key)) {
      values.set(key, quoted ?? bare)
    } else if (next && (open.length > 1 || (key === undefined && whole === left))) {
      values.set(next.name, key === undefined ? (quoted ?? bare) : whole)
    } else {
      if (next) values.set(next.name, left)
      else rest = left
      break
    }
  }
  const missing = declared.find(({ name, required }) => required && !values.has(name))
  if (missing) {
    const about = missing.description ? ` (${missing.description})` : ''
    throw new UserError(`/${command} needs ${missing.name}${about}. Write: /${command} ${usageOf(declared)}`)
  }
  return { values: Object.fromEntries(values), rest }
}
