import type { Item } from '../../shared/conversation'
import { messageOf, UserError } from '../support/errors'
import type { Assignment } from '../tools/agent'
import { createReads } from '../tools/reads/reads'
import type { ToolContext, ToolResult } from '../tools/types'
import type { Conversation } from './conversation'
import type { AgentTools } from './agent-tools'
import { MessageLog } from '../agent/message-log'
import type { Agent, TranscriptWriter } from '../agent/loop/agent'
import { addUserMessage } from '../agent/loop/messages'
import { runLoop } from '../agent/loop/loop'
import { ModelError } from '../providers/model'
import { takeChanges } from '../agent/notices/changes'
import { systemPrompt } from '../agent/system-prompt'
import { cutMiddle, firstLine, textBlock } from '../agent/text'
import type { SubDrafts } from '../review/draft/sub-drafts'
import type { WorkFolder } from '../review/work-folder'
import { paragraphs } from '../text/words'
import { changedFilesInWords, fateInWords } from '../tools/commands/effects'
import { hearingOfErrors } from './draft-errors'
import { modeTellerOf } from './mode-teller'

const REPORT_CHARACTERS = 40_000

interface Delegation {
  conversation: Conversation
  parent: Agent
  assignment: Assignment
  /** Of the Agent call. */
  context: ToolContext
}

function nestedView(view: TranscriptWriter, parentId: string): TranscriptWriter {
  const nested = (item: Item): Item => ({ ...item, parentId })
  return { ...view, put: (item) => view.put(nested(item)), showUnstored: (item) => view.showUnstored(nested(item)) }
}

async function subAgentOf(
  { conversation, parent, assignment, context }: Delegation,
  folder: WorkFolder,
  tools: AgentTools,
): Promise<Agent> {
  const { workspace, settings, permissions, turn, signal, isPlanning } = context
  const view = nestedView(parent.view, context.callId)
  const mode = await modeTellerOf(conversation, folder, 'sub-agent')
  const agentTools = tools.forAgent(
    { folder, permissions, reads: createReads(settings), turn, signal, isPlanning },
    view,
  )
  let seen = workspace.latestEntryId()
  let hasPrompt = true

  const agent: Agent = {
    ...agentTools,
    log: new MessageLog(),
    view,
    choice: parent.choice,
    systemPrompt: () =>
      systemPrompt('sub-agent', { root: workspace.root, mode: mode(), permissions: settings.current().permissions }),
    async untoldNotices() {
      const changes = await takeChanges(agent, seen)
      return tools.withMcpNews({ texts: changes.notices, markTold: () => void (seen = changes.seen) }, agent)
    },
    hasPrompts: () => hasPrompt,
    async deliverPrompts() {
      hasPrompt = false
      await addUserMessage(agent, { last: [textBlock(assignment.prompt)] })
    },
    task: () => assignment.prompt,
    setActivity: (activity) => parent.setActivity(activity.kind === 'compacting' ? { kind: 'working' } : activity),
    silentRequests: parent.silentRequests,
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

export class SubAgents {
  constructor(
    private readonly tools: AgentTools,
    private readonly subDrafts: SubDrafts,
  ) {}

  /** Runs the agent of one Agent call to its end. It has its own log and record of reads, and no sub-agents. */
  async run(delegation: Delegation): Promise<ToolResult> {
    if (delegation.assignment.isolation) return this.#runInOwnDraft(delegation)
    const { report, isFinished } = await work(await subAgentOf(delegation, delegation.context.folder, this.tools))
    return { content: report, isError: !isFinished }
  }

  async #runInOwnDraft(delegation: Delegation): Promise<ToolResult> {
    const { conversation, assignment, context } = delegation
    const { subDrafts, tools } = this
    const { callId, turn, signal } = context
    const cause = { ...turn, author: 'agent', label: `Agent: ${firstLine(assignment.description)}` } as const
    const call = { conversation: conversation.id, callId, cause, parent: context.folder.draft }
    const folder = await subDrafts.enter(call, { signal, onProgress: conversation.showCopying })
    const { report, isFinished } = await subAgentOf(delegation, folder, tools)
      .then(hearingOfErrors)
      .then(work)
      .finally(folder.leave)

    const { outcome, leftOut } = await subDrafts.handBack(folder.draft, conversation.review, { isFinished, signal })
    const conflicts =
      leftOut.length > 0
        ? `Left out, since your draft has changed the same lines, is its work on ${changedFilesInWords(leftOut)}. That waits on a card for the person.`
        : undefined
    const fate = outcome ? fateInWords(outcome) : 'It changed no file.'
    return {
      content: paragraphs(report, fate, conflicts),
      isError: !isFinished || (outcome && !('changes' in outcome)),
    }
  }
}
