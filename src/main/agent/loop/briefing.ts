import { z } from 'zod'
import type { Tool } from '../../tools/types'
import type { ToolSpec, UserBlock } from '../../providers/model'
import { reminder } from '../text'
import type { Agent } from './agent'

function specOf({ name, description, input }: Tool): ToolSpec {
  const schema = z.toJSONSchema(input, { io: 'input' })
  delete schema.$schema
  return { name, description, input_schema: { ...schema, type: 'object' } }
}

/** Fixes the system prompt and the tools for every request up to the next compaction. */
export function startLog(agent: Agent, opening?: UserBlock[]): void {
  agent.log.append({ kind: 'start', system: agent.systemPrompt(), tools: agent.tools.map(specOf), opening })
}

export interface Briefing {
  blocks: UserBlock[]
  /** To be logged with the message that carries the blocks. */
  given: string[]
}

/**
 * What rides along with the next message. The order of the steps matters: attaching a file would hide its notice,
 * and both can lead to instructions and skills.
 */
export async function takeBriefing(agent: Agent, attach?: () => Promise<UserBlock[]>): Promise<Briefing> {
  const notices = await agent.takeNotices()
  const attachments = (await attach?.()) ?? []
  const { texts, keys } = await agent.guide.takeNew(agent.log.given)
  return { blocks: [...texts.map(reminder), ...notices.map(reminder), ...attachments], given: keys }
}

/** Adds a message that starts with `blocks` and carries the briefing. Tool results have to come first. */
export async function tell(agent: Agent, blocks: UserBlock[]): Promise<void> {
  let briefing: Briefing | undefined
  try {
    briefing = await takeBriefing(agent)
  } finally {
    agent.log.addUser([...blocks, ...(briefing?.blocks ?? [])], briefing?.given)
  }
}
