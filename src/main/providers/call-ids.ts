// A call's id names its item, its card and its result, and servers leave ids out or repeat them. So Stet makes its own.
import { randomUUID } from 'node:crypto'
import { hashSync } from '../support/hash'
import type { Message } from './model'

/** Nine letters and digits are all that the strictest service takes. */
const SHORT_ID = /^[A-Za-z\d]{9}$/
/** Long and random, so as good as one of Stet's. */
const ANTHROPIC_ID = /^toolu_[A-Za-z\d]{20,}$/

/** An id that every service takes. The same one always gives the same. */
export const shortId = (id: string): string =>
  SHORT_ID.test(id)
    ? id
    : BigInt(`0x${hashSync(id)}`)
        .toString(36)
        .slice(-9)

/** Gives Stet's id for the call at each position of one reply. */
export function callIdsAfter(messages: Message[]): (block: number, serviceId: string) => string {
  const calls = messages.flatMap(({ content }) => content.filter((block) => block.type === 'tool_use'))
  const taken = new Set(calls.map(({ id }) => id))
  const ids = new Map<number, string>()
  return (block, serviceId) => {
    const isUsable = ANTHROPIC_ID.test(serviceId) && !taken.has(serviceId)
    const id = ids.get(block) ?? (isUsable ? serviceId : shortId(randomUUID()))
    ids.set(block, id)
    taken.add(id)
    return id
  }
}
