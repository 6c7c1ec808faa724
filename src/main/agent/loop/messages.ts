import type { UserBlock } from '../../providers/model'
import { declarationOf } from '../../tools/declaration'
import { reminder } from '../text'
import type { Agent } from './agent'

/** Fixes the system prompt and the tools for every request up to the next compaction. */
export function startLog(agent: Agent, opening?: UserBlock[]): void {
  const tools = agent.tools.flatMap((tool) => tool.declare?.(declarationOf(tool)) ?? declarationOf(tool))
  agent.log.append({ kind: 'start', system: agent.systemPrompt(), tools, opening })
}

interface UserMessage {
  /** Tool results have to come first. */
  first?: UserBlock[]
  attach?: () => Promise<UserBlock[]>
  last?: UserBlock[]
  /** Runs in the transaction that logs the message. */
  onLogged?: () => void
}

/**
 * Logs a message with the notices, instructions and skills that are due. The order of the steps matters: attaching a
 * file would hide its notice, and both can lead to instructions and skills.
 */
export async function addUserMessage(
  agent: Agent,
  { first = [], attach, last = [], onLogged }: UserMessage,
): Promise<void> {
  const { log, instructions, context } = agent
  try {
    const notices = await agent.untoldNotices()
    const attachments = (await attach?.()) ?? []
    const { texts, keys } = await instructions.takeNew(log.given)
    log.addUser(
      [...first, ...[...texts, ...notices.texts].map(reminder), ...attachments, ...last],
      [...keys, ...(notices.keys ?? [])],
      () => {
        notices.markTold()
        onLogged?.()
      },
    )
  } catch (error) {
    // The record of reads counts on diffs and attachments that the model now will not see.
    context.reads.clear()
    log.addUser(first)
    throw error
  }
}

export const tell = (agent: Agent, first: UserBlock[]): Promise<void> => addUserMessage(agent, { first })
