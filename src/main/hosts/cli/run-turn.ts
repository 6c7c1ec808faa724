import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { CoreEvent } from '../../../shared/contract'
import type { FileDiff } from '../../../shared/diff'
import type { Question } from '../../../shared/question'
import type { ReviewSummary } from '../../../shared/review'
import { describeRuleProblem } from '../../../shared/settings'
import { ruleProblemsIn } from '../../permissions/rule-problems'
import { assertProvider } from '../../conversation/model-choice'
import { guestNamed } from '../../guests/guest'
import { messageOf, UserError, type Report } from '../../support/errors'
import type { Listeners } from '../../support/listeners'
import { paragraphs } from '../../text/words'
import { conversationHandlers } from '../handlers/conversation'
import { untilAskedToEnd } from '../process-events'
import type { Project } from '../project'
import type { RunRequest } from './arguments'
import { copyProgress } from './copy-progress'
import { nobody, type DecisionMaker, type Choice } from './decision-maker'
import { describeDraft, noSandboxWarning } from './draft-words'
import { tell, warn } from './lines'
import { startMcpServers } from './mcp-start'
import { jsonOutput, textOutput, type TurnResult } from './run-output'

function warnOfDeadRules({ settings }: Project, { allow }: RunRequest): void {
  const { user, project, ruleProblems } = settings.view()
  const found = [
    [user.path, ruleProblems.user],
    [project.path, ruleProblems.project],
    ['--allow', ruleProblemsIn({ permissions: { allow } })],
  ] as const
  warn(found.flatMap(([where, problems = []]) => problems.map((problem) => describeRuleProblem(problem, where))))
}

async function settleTrust({ settings }: Project, decisionMaker: DecisionMaker): Promise<void> {
  const { status, asks, fingerprint } = settings.view().trust
  if (status !== 'undecided' || asks.length === 0) return
  const trusted = await decisionMaker.trust(asks)
  if (trusted !== undefined) return settings.answerTrust(fingerprint, trusted)
  process.stderr.write(
    "stet: This project's hooks, allow rules, language servers and MCP servers stay off until you trust it.\n",
  )
}

async function chooseConversation(project: Project, request: RunRequest): Promise<string> {
  const handlers = conversationHandlers(project.conversations)
  const { agent, provider, model, continues, isPlanning } = request
  // Before a conversation is made, so that a mistyped name leaves no empty one.
  assertProvider(project.settings.current(), provider)
  if (agent !== undefined) guestNamed(agent, project.settings.current())
  const all = continues ? await handlers['conversation.list']({}) : []
  const latest = all.find(({ guest }) => agent === undefined || guest?.name === agent)
  if (continues && !latest)
    throw new UserError(`This project has no conversation${agent ? ` with ${agent}` : ''} to continue.`)
  const guest = agent ?? latest?.guest?.name
  if (guest !== undefined && provider !== undefined)
    throw new UserError(`--provider is for Stet's own agent, and ${guest} has its own sign-in.`)
  if (guest !== undefined && isPlanning)
    throw new UserError(`--plan is for Stet's own agent, and ${guest} has its own modes.`)
  const { id } = latest ?? (await handlers['conversation.create']({}))
  // A program that was written before drafts expects its edits to be decided here.
  const mode = request.mode ?? (project.settings.current().mode === 'acceptEdits' ? 'acceptEdits' : 'review')
  const choices: Record<string, string> = model === undefined ? {} : { model }
  const chosen = guest === undefined ? { provider, model, mode, isPlanning } : { guest: { name: guest, choices } }
  await handlers['conversation.configure']({ id, ...chosen })
  return id
}

/** Puts each waiting edit and each question of a conversation to whoever decides. */
function decideWith(
  project: Project,
  conversation: string,
  decisionMaker: DecisionMaker,
  ending: AbortSignal,
): (event: CoreEvent) => Promise<void> {
  const { commands } = project.reviews
  const asked = new Set<string>()
  const oneQuestionAtATime = pLimit(1)

  async function decide(review: ReviewSummary): Promise<void> {
    const { id, revision } = review
    try {
      const { files } = await commands['review.open']({ id })
      const conflict = files.find((file) => file.conflict)?.conflict
      const diffs = (): Promise<FileDiff[]> =>
        Promise.all(files.map(async (file) => commands['review.diff']({ id, file: file.id })))
      await submit(review, conflict ? { accepted: false, reason: conflict } : await decisionMaker.edit(diffs))
    } catch (error) {
      // There is no card to try again on, so the turn would wait for ever. A new revision is asked about anew.
      const now = ending.aborted ? undefined : (await commands['review.open']({ id })).review
      if (now?.status === 'open' && now.revision === revision) {
        await submit(review, { accepted: false, reason: `It could not be applied. ${messageOf(error)}` })
      }
      throw error
    }
  }

  async function submit({ id, revision }: ReviewSummary, choice: Choice): Promise<void> {
    const decision = choice.accepted
      ? ({ verdict: 'accept' } as const)
      : ({ verdict: 'reject', reason: choice.reason } as const)
    await commands['review.decide']({ id, revision, ...decision })
  }

  async function answer({ id, subject }: Question): Promise<void> {
    const { permissions } = project
    const isOpen = (): boolean => permissions.open().some((question) => question.id === id)
    // The answer before this one may settle it.
    await nextTurn()
    const given = isOpen() ? await decisionMaker.answer(subject) : undefined
    if (given && isOpen()) await permissions.answer(id, given)
  }

  return async (event) => {
    if (event.type === 'question.asked') {
      await oneQuestionAtATime(() => answer(event.question))
    } else if (event.type === 'review.changed') {
      const { review } = event
      const key = `${review.id} ${review.revision}`
      if (review.conversation !== conversation || review.kind !== 'card' || review.status !== 'open' || asked.has(key))
        return
      asked.add(key)
      await decide(review)
    }
  }
}

async function warnOfNoSandbox({ reviews }: Project, { mode, commands }: RunRequest, guest?: string): Promise<void> {
  if (!guest && mode !== 'draft' && commands === 'ask') return
  const support = await reviews.drafting.sandboxSupport()
  const consequence = guest ? `nothing keeps ${guest} inside the draft` : 'a command that no rule allows is asked about'
  if (support.kind === 'none') warn([noSandboxWarning(support, consequence)])
}

/** Waits for the checks from the settings, and gives the draft that the turn worked in, if it had one. */
async function settleDraft({ reviews, conversations }: Project, conversation: string): Promise<string | undefined> {
  await reviews.drafting.dueChecks.whenDone()
  const draft = reviews.drafting.drafts.of(conversation)
  const isUsed =
    conversations.summary(conversation).mode === 'draft' || reviews.drafting.drafts.isUnfinished(conversation)
  return isUsed ? draft?.id : undefined
}

/** Runs one turn with no window, closes the project, and gives the exit status. `events` are the project's. */
export async function runTurn(
  project: Project,
  request: RunRequest,
  { piped, events, report }: { piped: string | undefined; events: Listeners<CoreEvent>; report: Report },
): Promise<number> {
  const output = request.json ? jsonOutput() : textOutput()
  const ending = new AbortController()
  const end = (): void => ending.abort()
  const decisionMaker = process.stdin.isTTY
    ? (await import('./person-at-terminal')).personAtTerminal(ending.signal, end)
    : nobody
  const progress = copyProgress()
  let result: TurnResult
  let aboutDraft: string[] = []

  try {
    warn(project.workspace.status().warnings)
    project.settings.assertValid()
    warnOfDeadRules(project, request)
    await settleTrust(project, decisionMaker)
    const typed = (await project.slash.expand(request.prompt)) ?? { text: request.prompt, images: [] }
    const prompt = { ...typed, text: paragraphs(typed.text, piped) }
    const id = await chooseConversation(project, request)
    const { guest } = project.conversations.summary(id)
    // Another agent starts the servers itself.
    if (!guest) await startMcpServers(project.mcp, project.settings.view().mcpFile.problems)
    const handlers = conversationHandlers(project.conversations)
    const decide = decideWith(project, id, decisionMaker, ending.signal)
    let usage: TurnResult['usage']

    events.add((event) => {
      if (event.type === 'conversation.changed') {
        const { activity } = event.summary
        if (!guest) usage = event.summary.usage
        if (activity.kind === 'copying') progress.show(activity)
        else progress.end()
      }
      output.follow(event)
      decide(event).catch((error: unknown) => ending.signal.aborted || report('take that decision', error))
    })
    void untilAskedToEnd().then(end)
    ending.signal.addEventListener('abort', () => {
      project.conversations.stopAll().catch((error: unknown) => report('stop the turn', error))
      project.reviews.drafting.dueChecks.close().catch((error: unknown) => report('stop the checks', error))
    })

    output.start(id)
    await handlers['conversation.send']({ id, prompt })
    const [ended] = await Promise.all([
      project.conversations.whenIdle(id),
      warnOfNoSandbox(project, request, guest?.title),
    ])
    const draft = await settleDraft(project, id)
    result = { conversation: id, ...ended, usage, draft }
    if (draft !== undefined) aboutDraft = await describeDraft(project.reviews.drafting.drafts, draft)
  } finally {
    end()
    await project.close()
  }
  output.finish(result)
  tell(aboutDraft)
  return result.outcome === 'done' ? 0 : 1
}
