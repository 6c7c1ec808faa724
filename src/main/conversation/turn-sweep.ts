import { once } from 'node:events'
import { messageOf } from '../support/errors'
import type { Conversation } from './conversation'
import type { Agent } from '../agent/loop/agent'

interface Turn {
  conversation: Conversation
  agent: Agent
  /** The agent has heard nothing yet, so no change can be news to it. */
  isFirst: boolean
}

/**
 * Runs a turn with the timeline brought up to date at its start. The first request of a conversation has no notices
 * to wait for, so there the sweep runs while the model writes its reply.
 */
export async function withSweep(
  { conversation, agent, isFirst }: Turn,
  run: (agent: Agent) => Promise<unknown>,
): Promise<void> {
  const { workspace } = conversation.services
  const { signal } = agent.context

  async function sweep(): Promise<void> {
    const stopped = once(signal, 'abort')
    const failure = workspace.sweep().then(
      () => undefined,
      (error: unknown) =>
        `Stet could not check the project for changes, so the timeline may be behind: ${messageOf(error)}`,
    )
    const problem = await Promise.race([failure, stopped])
    if (typeof problem === 'string') conversation.say('info', problem)
  }

  signal.throwIfAborted()
  if (!isFirst) {
    await sweep()
    signal.throwIfAborted()
    return void (await run(agent))
  }

  let sweeping: Promise<void> | undefined
  const swept = (): Promise<void> => (sweeping ??= signal.aborted ? Promise.resolve() : sweep())
  try {
    await run({ ...agent, onReplyStart: () => void swept(), beforeCalls: swept })
  } finally {
    await sweeping
  }
}
