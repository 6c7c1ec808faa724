import type { Agent, TranscriptWriter, UntoldNotices } from '../agent/loop/agent'
import { addUserMessage } from '../agent/loop/messages'
import { attachMentions } from '../agent/mentions'
import type { MessageLog } from '../agent/message-log'
import { takeChanges } from '../agent/notices/changes'
import { untoldFacts, type StandingFact } from '../agent/notices/standing-facts'
import { gitFactOf, standingFactsOf, systemPrompt, type Situation } from '../agent/system-prompt'
import { cutMiddle, firstLine, imageBlock, textBlock } from '../agent/text'
import type { Repository } from '../git/repository'
import { repositoryToSummarise, summariseGit } from '../git/summary'
import { hiddenBy } from '../permissions/path-rules'
import type { Permissions } from '../permissions/permissions'
import type { Providers } from '../providers/providers'
import type { WorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import { agentTool } from '../tools/agent'
import { askUserQuestionTool } from '../tools/ask-user-question'
import { exitPlanModeTool } from '../tools/exit-plan-mode'
import type { AgentContext } from '../tools/types'
import type { AgentTools } from './agent-tools'
import type { Conversation } from './conversation'
import { modeTellerOf } from './mode-teller'
import type { SubAgents } from './sub-agent'
import { withReply } from './usage'

const STOPPED_REPLY_CHARACTERS = 4000

/** Each prompt gets a message of its own, so that going back can cut the log just before it. */
async function deliverPrompts(conversation: Conversation, agent: Agent): Promise<string> {
  const prompts = conversation.outbox.all()
  for (const prompt of prompts) if (!prompt.isShown) conversation.showPrompt(prompt)
  conversation.publishSummary()
  for (const [index, { id, text, images }] of prompts.entries()) {
    if (index > 0) conversation.setAnchor(id)
    const words = text.trim() ? [textBlock(text)] : []
    await addUserMessage(agent, {
      attach: () => attachMentions(agent, text),
      last: [...images.map(imageBlock), ...words],
      onLogged: () => conversation.outbox.remove(id),
    })
  }
  return prompts.map(({ text }) => text).join('\n\n')
}

async function untoldNotices(
  conversation: Conversation,
  agent: Agent,
  standing: StandingFact[],
): Promise<UntoldNotices> {
  const facts = untoldFacts(agent.log, standing)
  const seenBefore = conversation.state.seenEntry ?? 0
  const { notices, entries, seen } = await takeChanges(agent, seenBefore)
  await conversation.review.confirmErrors(agent.context.signal)
  const { notes } = conversation.state
  const ofReview = conversation.review.untoldNotices()
  return {
    keys: facts.map(({ key }) => key),
    texts: [...facts.map(({ notice }) => notice), ...notes, ...ofReview.texts, ...notices],
    markTold() {
      if (seen !== seenBefore || notes.length > 0)
        conversation.update({ seenEntry: seen, notes: conversation.state.notes.slice(notes.length) })
      conversation.noticeItems.deliver(entries)
      ofReview.markTold()
    },
  }
}

function viewOf({ transcript, noticeItems }: Conversation): TranscriptWriter {
  return {
    put(item) {
      if (item.kind === 'tool') noticeItems.shownOnCard(item.entries ?? [])
      transcript.put(item)
    },
    showUnstored: (item) => transcript.showUnstored(item),
    extend: (id, text) => transcript.extend(id, text),
    remove: (ids) => transcript.remove(ids),
  }
}

function openingOf({ state, transcript }: Conversation): string {
  const opening = state.turn === undefined ? undefined : transcript.get(state.turn)
  return opening?.kind === 'user' ? opening.text : ''
}

async function prepareModel(conversation: Conversation, providers: Providers): Promise<void> {
  const { provider, model: chosen } = conversation.state
  const model = await providers.get(provider).prepare(chosen)
  // The person may have chosen meanwhile.
  if (!conversation.state.model && conversation.state.provider === provider) conversation.update({ model })
}

/** The work is a turn of its own, so it runs in the mode that is chosen by then, and one can go back to its start. */
function queueApprovedPlan(conversation: Conversation, plan: string): void {
  conversation.outbox.add({ text: `Carry out the plan: ${firstLine(plan.replace(/^#+/, ''))}`, images: [] })
  conversation.update({ isPlanning: false })
}

export const turnOf = (conversation: Conversation): AgentContext['turn'] => ({
  conversation: conversation.id,
  turn: conversation.state.turn,
  turnTitle: firstLine(openingOf(conversation)) || undefined,
})

export class MainAgents {
  constructor(
    private readonly root: string,
    private readonly settings: ProjectSettings,
    private readonly tools: AgentTools,
    private readonly subAgents: SubAgents,
    private readonly permissions: Pick<Permissions, 'forConversation'>,
    private readonly providers: Providers,
    private readonly report: Report,
  ) {}

  /** The agent that the person talks to, for one turn. */
  async forTurn(conversation: Conversation, log: MessageLog, folder: WorkFolder, signal: AbortSignal): Promise<Agent> {
    const { providers, root, settings } = this
    const repository = await repositoryToSummarise(root, settings.isTrusted())
    // Git works while this thread prepares the first request, which then waits for it.
    const gitFacts = repository ? this.#gitFactsOf(repository, log) : []
    const [mode] = await Promise.all([
      modeTellerOf(conversation, folder, 'main'),
      prepareModel(conversation, providers),
      this.tools.prepareFor(log, signal),
    ])
    let task = openingOf(conversation)

    const view = viewOf(conversation)
    const permissions = this.permissions.forConversation(conversation.id)
    let isPlanApproved = false
    // The calls that came with the plan were made before it was approved.
    const isPlanning = (): boolean => isPlanApproved || conversation.state.isPlanning === true
    const own = { folder, permissions, reads: conversation.reads, turn: turnOf(conversation), signal, isPlanning }
    const agentTools = this.tools.forAgent(own, view, log.given)
    const delegate = agentTool((assignment, context) =>
      this.subAgents.run({ conversation, parent: agent, assignment, context }),
    )
    const presentPlan = exitPlanModeTool((plan) => {
      isPlanApproved = true
      queueApprovedPlan(conversation, plan)
    })

    const situation = (): Situation => ({ root, mode: mode(), permissions: settings.current().permissions })

    const agent: Agent = {
      ...agentTools,
      tools: [...agentTools.tools, delegate, askUserQuestionTool, presentPlan],
      log,
      view,
      choice() {
        const { provider: name, model, effort } = conversation.state
        const provider = providers.get(name)
        return { provider, model: provider.traitsOf(model), effort }
      },
      systemPrompt: () => systemPrompt('main', situation()),
      untoldNotices: async () =>
        this.tools.withMcpNews(
          await untoldNotices(conversation, agent, [...standingFactsOf(situation()), ...(await gitFacts)]),
          agent,
        ),
      isOver: () => isPlanApproved,
      hasPrompts: () => !conversation.outbox.isEmpty(),
      async deliverPrompts() {
        task = await deliverPrompts(conversation, agent)
      },
      task: () => task,
      setActivity: (activity) => conversation.setActivity(activity),
      silentRequests: conversation.silentRequests,
      account(reply) {
        const usage = { ...conversation.state.usage, contextTokens: log.tokens }
        conversation.update({ usage: reply ? withReply(usage, reply) : usage }, { isNews: true })
        conversation.publishSummary()
      },
      interrupted(text) {
        const seen = cutMiddle(text, STOPPED_REPLY_CHARACTERS)
        conversation.addNote(`The person stopped your last reply. They had seen this much of it:\n${seen}`)
      },
    }
    return agent
  }

  async #gitFactsOf(repository: Repository, log: MessageLog): Promise<StandingFact[]> {
    const isHidden = hiddenBy(this.settings.current())
    const isKnown = (branch: string): boolean => untoldFacts(log, [gitFactOf({ branch })]).length === 0
    const summary = await summariseGit(repository, {
      isHidden,
      isKnown: log.hasStarted ? isKnown : undefined,
    }).catch((error: unknown) => this.report('ask git for its branch and status', error))
    return summary ? [gitFactOf(summary)] : []
  }
}
