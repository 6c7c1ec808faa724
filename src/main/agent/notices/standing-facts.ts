// The system prompt is never rebuilt, so a fact in it that has changed since is told in a notice.
import { hashSync } from '../../support/hash'
import type { MessageLog } from '../message-log'

export interface StandingFact {
  topic: string
  /** As the system prompt has it. */
  words: string
  notice: string
}

/** The facts that are not the last that the log has on their topic, each with the key under which to remember it. */
export function untoldFacts(log: MessageLog, facts: StandingFact[]): { key: string; notice: string }[] {
  return facts.flatMap(({ topic, words, notice }) => {
    const told = [...log.given].filter((key) => key.startsWith(`${topic} `))
    const hash = hashSync(words)
    const isKnown = told.at(-1)?.endsWith(hash) ?? log.contents().system.includes(words)
    return isKnown ? [] : { key: `${topic} ${told.length} ${hash}`, notice }
  })
}
