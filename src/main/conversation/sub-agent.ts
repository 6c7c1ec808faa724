import type { Item } from '../../shared/conversation'
import { messageOf, UserError } from '../support/errors'
import type { Assignment } from '../tools/agent'
import { createReads } from '../tools/reads/reads'
import type { Tool, ToolContext, ToolResult } from '../tools/types'
import type { Conversation } from './conversation'
import { createAgentTools } from './agent-tools'
import { MessageLog } from '../agent/message-log'
import type { Agent, TranscriptWriter } from '../agent/loop/agent'
import { addUserMessage } from '../agent/loop/messages'
import { runLoop } from '../agent/loop/loop'
import { ModelError } from '../providers/model'
import { takeChanges } from '../agent/notices/changes'
import { systemPrompt } from '../agent/system-prompt'
import { cutMiddle, firstLine, textBlock } from '../agent/text'
import { handBack } from './worktree/hand-back'
import { isolate, type Isolation } from './worktree/isolation'
import { createWorktree } from './worktree/worktree'

const REPORT_CHARACTERS = 40_000

interface Delegation {
  conversation: Conversation
  parent: Agent
  assignment: Assignment
  /** Of the Agent call. */
  context: ToolContext
}

function nestedView(view: TranscriptWriter, parentId: string, isIsolated: boolean): TranscriptWriter {
  // The timeline of a worktree is not the project's, so its entries mean nothing to the window.
  const nested = (item: Item): Item => ({
    ...item,
    parentId,
    ...(isIsolated && item.kind === 'tool' && { entries: undefined }),
  })
  return { ...view, put: (item) => view.put(nested(item)), showUnstored: (item) => view.showUnstored(nested(item)) }
}

/** A background command would outlive the worktree that it runs in. */
const inForeground = (tool: Tool): Tool => ({
  ...tool,
  checkInput(input, context) {
    if ((input as { run_in_background?: boolean }).run_in_background)
      throw new UserError('A command cannot run in the background in a worktree. Run it to its end.')
    return tool.checkInput?.(input, context)
  },
})

function subAgentOf({ conversation, parent, assignment, context }: Delegation, isolation?: Isolation): Agent {
  const { settings, permissions, turn, signal, report } = context
  const { workspace, review } = isolation ?? context
  const view = nestedView(parent.view, context.callId, isolation !== undefined)
  const reads = createReads({ workspace, settings, review })
  const agentTools = createAgentTools({
    services: conversation.services,
    context: { workspace, settings, review, permissions, reads, turn, signal, report },
    view,
  })
  let seen = workspace.latestEntryId()
  let hasPrompt = true

  const agent: Agent = {
    ...agentTools,
    tools: isolation ? agentTools.tools.map(inForeground) : agentTools.tools,
    log: new MessageLog(),
    view,
    model: parent.model,
    choice: parent.choice,
    systemPrompt: () => systemPrompt(workspace.root, isolation ? 'isolated' : 'sub-agent'),
    async untoldNotices() {
      const changes = await takeChanges(agent, seen)
      return { texts: changes.notices, markTold: () => void (seen = changes.seen) }
    },
    hasPrompts: () => hasPrompt,
    async deliverPrompts() {
      hasPrompt = false
      await addUserMessage(agent, { last: [textBlock(assignment.prompt)] })
    },
    task: () => assignment.prompt,
    setActivity: (activity) => parent.setActivity(activity.kind === 'compacting' ? { kind: 'working' } : activity),
    account: parent.account,
  }
  return agent
}

/** Never throws, so that what a sub-agent did before it failed can still be handed back. */
async function work(agent: Agent): Promise<{ report: string; isFinished: boolean }> {
  try {
    const report = cutMiddle(await runLoop(agent), REPORT_CHARACTERS)
    return { report: report.trim() || 'The sub-agent finished without a report.', isFinished: true }
  } catch (error) {
    if (agent.context.signal.aborted) return { report: 'The person stopped the sub-agent.', isFinished: false }
    if (!(error instanceof ModelError || error instanceof UserError)) agent.context.report('run a sub-agent', error)
    return { report: `The sub-agent failed. ${messageOf(error)}`, isFinished: false }
  } finally {
    agent.setActivity({ kind: 'working' })
  }
}

async function runIsolated(delegation: Delegation): Promise<ToolResult> {
  const { conversation, assignment, context } = delegation
  const { services } = conversation
  const { callId, turn, signal } = context
  const cause = { ...turn, author: 'agent', label: `Agent: ${firstLine(assignment.description)}` } as const
  const worktree = await createWorktree({ store: services.store, root: services.workspace.root, callId, cause }, signal)
  const isolation = await isolate(services, worktree).catch(async (error: unknown) => {
    await worktree.remove()
    throw error
  })
  const { report, isFinished } = await work(subAgentOf(delegation, isolation))
  await isolation.close().catch((error: unknown) => services.report('close a worktree', error))
  const changes = await handBack(conversation, worktree, { signal, isFinished })
  return { content: `${report}\n\n${changes.report}`, isError: !isFinished || changes.isError }
}

/** Runs the agent of one Agent call to its end. It has its own log and record of reads, and no sub-agents. */
export async function runSubAgent(delegation: Delegation): Promise<ToolResult> {
  if (delegation.assignment.isolation) return runIsolated(delegation)
  const { report, isFinished } = await work(subAgentOf(delegation))
  return { content: report, isError: !isFinished }
}
