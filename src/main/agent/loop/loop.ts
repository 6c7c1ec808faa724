import { UserError } from '../../support/errors'
import { paragraphs } from '../../text/words'
import { firstThatFit, limitPassedBy } from '../media-limits'
import { callsIn } from '../message-log'
import { mediaIn } from '../../providers/history'
import type { ModelReply } from '../../providers/model'
import { reminder } from '../text'
import type { Agent } from './agent'
import { ask } from './ask'
import { addUserMessage, startLog, tell } from './messages'
import { performCalls, refuseCalls, toolItemOf } from './calls'
import { compact, isNearlyFull, isTooLong } from './compaction'
import { ReplyView, type TextItem } from './reply-view'
import { say } from './say'
import { sendableOf } from './sendable'

/** After this many replies in a row that get nowhere, the turn fails. */
const MOST_STALLS = 3

const GO_ON = 'Go on from where you left off.'
const CUT_OFF_TEXT =
  'Your reply was cut off at the output limit. What you write next is joined to it as it is, so go on from its very last character and repeat nothing.'
const MEND_ERRORS =
  'Before you finish, mend the new errors above, or say why they should stay. Then end with your full answer.'
const CUT_OFF_CALL =
  'Not run: the reply was cut off at the output limit, so none of its calls were made. Send them again in smaller pieces.'

type Step =
  | { kind: 'answered'; text: string }
  | { kind: 'advanced' }
  /** `problem` is what the person is told if it keeps happening. The next reply goes on with `cutOff`. */
  | { kind: 'stalled'; problem: string; cutOff?: TextItem }

function keep(agent: Agent, reply: ModelReply, view: ReplyView): void {
  const content = sendableOf(reply.content)
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = reply.tokens
  // Where a server does not count, the log estimates.
  const sent = inputTokens + cacheReadTokens + cacheWriteTokens
  const tokens = sent > 0 ? sent + outputTokens : undefined
  const message = { role: 'assistant', content, ...reply.provenance } as const
  if (content.length > 0) agent.log.append({ kind: 'message', message, tokens })
  view.keep(reply.content)
}

/** The model is told of a `refusal`, or it would ask for the same image or the same flood of text again. */
async function compactAndGoOn(agent: Agent, refusal?: string): Promise<void> {
  await compact(agent, { wasRefused: refusal !== undefined })
  const cause = refusal && `The service refused your last request, so do not repeat what led to that. ${refusal}`
  if (!agent.hasPrompts()) await tell(agent, [reminder(paragraphs(cause, GO_ON))])
}

/** Earlier images and PDFs give way to those that the model has not seen yet. */
async function makeRoomForMedia(agent: Agent): Promise<void> {
  const { messages } = agent.log
  const limit = limitPassedBy(mediaIn(messages))
  if (!limit) return
  const unseen = mediaIn(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1))
  const fitting = firstThatFit(unseen)
  const count = fitting.length < unseen.length ? `only the first ${fitting.length} of the ${unseen.length}` : 'the'
  say(agent.view, `${limit} Stet goes on from a summary, with ${count} newest.`)
  await compact(agent)
  await tell(agent, [
    reminder(`${limit} The earlier ones are gone. Here are ${count} ones that came last. ${GO_ON}`),
    ...fitting,
  ])
}

/** For a reply that is thrown away: nothing in it runs, and the log stays as it was. */
async function afterUnusable(agent: Agent, { stopReason, explanation }: ModelReply): Promise<Step> {
  if (stopReason === 'schema_enforcement_failed') {
    return { kind: 'stalled', problem: 'The model keeps sending replies that the service finds malformed.' }
  }
  if (stopReason === 'model_context_window_exceeded') {
    await compactAndGoOn(agent)
    return { kind: 'stalled', problem: "The reply does not fit in the model's context window." }
  }
  if (stopReason !== 'refusal')
    throw new UserError(`The model stopped for a reason that Stet does not know: ${stopReason}.`)
  const why = explanation ? ` It said: ${explanation}` : ''
  throw new UserError(`The model declined to go on. Go back and reword the message, or try another model.${why}`)
}

async function afterKept(agent: Agent, { stopReason, content }: ModelReply, view: ReplyView): Promise<Step> {
  const calls = callsIn(content)
  if (stopReason === 'max_tokens') {
    await tell(agent, calls.length > 0 ? refuseCalls(agent, calls, CUT_OFF_CALL) : [reminder(CUT_OFF_TEXT)])
    const problem = 'The replies keep being cut off at the output limit. Ask for less at a time.'
    return { kind: 'stalled', problem, cutOff: calls.length > 0 ? undefined : view.keptReplies.at(-1) }
  }
  if (calls.length > 0 && stopReason === 'tool_use') {
    await agent.beforeCalls?.()
    const results = await performCalls(agent, calls)
    // Notices that are taken now would be stale by the time that a stopped turn goes on.
    if (agent.context.signal.aborted) agent.log.addUser(results)
    else await tell(agent, results)
    return { kind: 'advanced' }
  }
  if (calls.length > 0) {
    await tell(agent, refuseCalls(agent, calls, `Not run: the reply ended with ${stopReason}. Make the call again.`))
    return { kind: 'stalled', problem: 'The replies keep ending in the middle of their tool calls.' }
  }
  if (stopReason === 'pause_turn') return { kind: 'stalled', problem: 'The service keeps pausing the reply.' }
  const text = view.keptReplies.map((item) => item.text).join('\n\n')
  if (!text.trim()) say(agent.view, 'The model ended its turn without a word.')
  return { kind: 'answered', text }
}

const KEPT_STOP_REASONS = ['end_turn', 'stop_sequence', 'tool_use', 'max_tokens', 'pause_turn']

async function step(agent: Agent, cutOff: TextItem | undefined): Promise<Step> {
  const view = new ReplyView(agent.view, (call) => toolItemOf(call, agent.tools, agent.context.workspace.root), cutOff)
  let reply: ModelReply
  try {
    reply = await ask(agent, agent.log.contents(), view)
  } catch (error) {
    // A lone prompt that is refused has to be changed by the person: a summary would only mangle it.
    if (!isTooLong(error) || agent.log.messages.length < 2) throw error
    say(agent.view, `${error.message} Stet goes on from a summary.`)
    await compactAndGoOn(agent, error.message)
    return { kind: 'stalled', problem: error.message }
  }
  const isKept = KEPT_STOP_REASONS.includes(reply.stopReason)
  if (isKept) keep(agent, reply, view)
  else view.discard()
  for (const caveat of reply.caveats ?? []) say(agent.view, caveat)
  agent.account(reply)
  return isKept ? afterKept(agent, reply, view) : afterUnusable(agent, reply)
}

/** Asks the model and runs its calls until it has answered. Gives its last words. Throws on Stop and on failure. */
export async function runLoop(agent: Agent): Promise<string> {
  if (!agent.log.hasStarted) startLog(agent)
  // A turn that is taken up again still has to hear what happened meanwhile.
  if (!agent.hasPrompts()) await tell(agent, agent.log.messages.at(-1)?.role === 'user' ? [] : [reminder(GO_ON)])

  let cutOff: TextItem | undefined
  for (let stalls = 0, wasSentBack = false; ;) {
    agent.context.signal.throwIfAborted()
    if (agent.isOver?.()) return ''
    if (agent.hasPrompts()) cutOff = undefined
    if (isNearlyFull(agent)) await compactAndGoOn(agent)
    if (agent.hasPrompts()) await agent.deliverPrompts()
    await makeRoomForMedia(agent)
    const outcome = await step(agent, cutOff)
    cutOff = outcome.kind === 'stalled' ? outcome.cutOff : undefined
    if (outcome.kind === 'answered') {
      // The second answer is waited on as well, so that the review has the errors of the draft as it is left.
      if (!(await agent.hasUntoldErrors?.()) || wasSentBack) return outcome.text
      wasSentBack = true
      await addUserMessage(agent, { last: [reminder(MEND_ERRORS)] })
    }
    stalls = outcome.kind === 'stalled' ? stalls + 1 : 0
    if (outcome.kind === 'stalled' && stalls > MOST_STALLS) throw new UserError(outcome.problem)
  }
}
