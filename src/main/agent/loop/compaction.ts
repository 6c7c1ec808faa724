import { randomUUID } from 'node:crypto'
import { UserError } from '../../support/errors'
import { limitPassedBy } from '../media-limits'
import { CHARACTERS_PER_TOKEN } from '../message-log'
import { mediaIn } from '../../providers/history'
import { ModelError, type AssistantBlock, type Message, type UserBlock } from '../../providers/model'
import { cutMiddle, reminder, textBlock } from '../text'
import type { Agent } from './agent'
import { ask } from './ask'
import { startLog } from './messages'

/** The rest is room for the next reply, and for the summary. */
const FULL_SHARE = 0.8
const TRANSCRIPT_SHARE = 0.5
const RESULT_CHARACTERS = 4000
const TASK_CHARACTERS = 20_000

const REQUEST = `This conversation is about to be replaced by a summary, and you will go on from that summary alone. \
Write it now. Call no tool, and reply with nothing else. Cover:
1. What the person asked for, with every constraint and preference they stated, in their own words where it matters.
2. What they rejected, changed or declined, and why, so that you do not propose it again.
3. What has been done: files changed and how, commands run and their outcome, and what still awaits review.
4. What you learned that was costly to find: paths, names, exact errors, approaches that failed.
5. Background commands that still run, with their ids.
6. What remains of an approved plan or a to-do list, and the very next step.`

export const isNearlyFull = (agent: Agent): boolean =>
  agent.log.tokens > agent.choice().model.contextLimit * FULL_SHARE && agent.log.hasReply

export const isTooLong = (error: unknown): error is ModelError =>
  error instanceof ModelError && error.failure === 'too-long'

function plainText(block: UserBlock | AssistantBlock): string {
  switch (block.type) {
    case 'text':
      return block.text
    case 'tool_use':
      return `[called ${block.name} with ${cutMiddle(JSON.stringify(block.input), RESULT_CHARACTERS)}]`
    case 'tool_result': {
      const text = typeof block.content === 'string' ? block.content : block.content.map(plainText).join('\n')
      return `[${block.is_error ? 'error' : 'result'}: ${cutMiddle(text, RESULT_CHARACTERS)}]`
    }
    case 'image':
    case 'document':
      return `[${block.type}]`
    default:
      return ''
  }
}

/** The conversation as one message of plain text that is sure to fit, with no thinking and no media. */
function transcriptOf({ log, choice }: Agent): Message {
  const whole = log.messages.map(({ role, content }) => `${role}:\n${content.map(plainText).join('\n')}`).join('\n\n')
  const room = Math.floor(
    Math.min(choice().model.contextLimit, log.tokens * 2) * TRANSCRIPT_SHARE * CHARACTERS_PER_TOKEN,
  )
  return { role: 'user', content: [textBlock(`<transcript>\n${cutMiddle(whole, room)}\n</transcript>`)] }
}

async function summarize(agent: Agent, history: Message[]): Promise<string> {
  const messages: Message[] = [...history, { role: 'user', content: [reminder(REQUEST)] }]
  const reply = await ask(agent, { ...agent.log.contents(), messages })
  agent.account(reply)
  return reply.stopReason === 'end_turn' ? reply.content.map(plainText).join('\n').trim() : ''
}

/** Asking within the conversation reads from the cache and loses nothing, so that is tried first. */
async function summarizeInPlace(agent: Agent): Promise<string> {
  // After a change to a smaller model it may not fit, and some servers would cut it without a word.
  if (agent.log.tokens > agent.choice().model.contextLimit || limitPassedBy(mediaIn(agent.log.messages))) return ''
  try {
    return await summarize(agent, [...agent.log.messages])
  } catch (error) {
    if (isTooLong(error) || (error instanceof ModelError && error.failure === 'unusable-history')) return ''
    throw error
  }
}

/**
 * Starts the log again from a summary. No old message is carried over, since its thinking would no longer be valid.
 * `wasRefused` says that the service will not take the conversation as it is.
 */
export async function compact(agent: Agent, { wasRefused = false } = {}): Promise<void> {
  const summary = (!wasRefused && (await summarizeInPlace(agent))) || (await summarize(agent, [transcriptOf(agent)]))
  if (!summary) throw new UserError('The model wrote no summary, so the conversation was not compacted.')
  const task = cutMiddle(agent.task(), TASK_CHARACTERS)
  const opening = reminder(
    'The conversation so far was replaced by this summary, which you wrote. ' +
      `You have read no file since: Read one again before you edit it.\n\n${summary}` +
      (task && `\n\nThe latest request, word for word:\n${task}`),
  )
  startLog(agent, [opening])
  agent.context.reads.clear()
  agent.view.put({ kind: 'compaction', id: randomUUID(), summary })
  agent.account()
}
