import type { CoreEvent } from '../../../shared/contract'
import type { Decision, ProposalSummary } from '../../../shared/review'
import { messageOf, UserError } from '../../support/errors'
import { Listeners } from '../../support/listeners'
import { conversationHandlers } from '../handlers/conversation'
import { reviewHandlers } from '../handlers/review'
import { untilAskedToEnd } from '../process-events'
import { openProject, type Project } from '../project'
import type { ProjectOptions } from '../project-files'
import type { RunRequest } from './arguments'
import { nobody, terminalAsker, type Asker, type Choice } from './asker'
import { jsonOutput, textOutput, type TurnResult } from './run-output'

async function settleTrust({ settings }: Project, asker: Asker): Promise<void> {
  const { status, asks, fingerprint } = settings.view().trust
  if (status !== 'undecided' || asks.length === 0) return
  const trusted = await asker.trust(asks)
  if (trusted !== undefined) return settings.answerTrust(fingerprint, trusted)
  process.stderr.write("stet: This project's hooks, allow rules and language servers stay off until you trust it.\n")
}

async function chooseConversation(project: Project, request: RunRequest): Promise<string> {
  const handlers = conversationHandlers(project)
  const [latest] = request.continues ? await handlers['conversation.list']({}) : []
  if (request.continues && !latest) throw new UserError('This project has no conversation to continue.')
  const { id } = latest ?? (await handlers['conversation.create']({}))
  // Batch review needs the window.
  const mode = request.mode ?? (project.settings.current().mode === 'acceptEdits' ? 'acceptEdits' : 'review')
  await handlers['conversation.configure']({ id, mode })
  return id
}

/** Puts each waiting edit and each question of a conversation to the asker. */
function decideWith(
  project: Project,
  conversation: string,
  asker: Asker,
  ending: AbortSignal,
): (event: CoreEvent) => Promise<void> {
  const review = reviewHandlers(project)
  const asked = new Set<string>()

  async function decide(proposal: ProposalSummary): Promise<void> {
    const { id, revision, conflict } = proposal
    try {
      const choice = conflict
        ? { accepted: false, reason: conflict }
        : await asker.edit(async () => (await review['review.files']({ id })).files)
      await submit(proposal, choice)
    } catch (error) {
      // There is no card to try again on, so the turn would wait for ever. A new revision is asked about anew.
      const now = ending.aborted ? undefined : project.reviews.list(conversation).find((other) => other.id === id)
      if (now?.status === 'waiting' && now.revision === revision) {
        await submit(proposal, { accepted: false, reason: `It could not be applied. ${messageOf(error)}` })
      }
      throw error
    }
  }

  async function submit({ id, revision }: ProposalSummary, choice: Choice): Promise<void> {
    const verdict = choice.accepted ? 'accept' : 'reject'
    const reason = choice.accepted ? undefined : choice.reason
    const decision: Decision = { verdict, reason, rejectedHunks: [], rejectedFiles: [], comments: [] }
    await review['review.decide']({ id, revision, decision, acceptRestOfTurn: false })
  }

  return async (event) => {
    if (event.type === 'question.asked') {
      await project.permissions.answer(event.question.id, await asker.permission(event.question.subject))
    } else if (event.type === 'review.proposal') {
      const { proposal } = event
      const key = `${proposal.id} ${proposal.revision}`
      if (proposal.conversation !== conversation || proposal.status !== 'waiting' || asked.has(key)) return
      asked.add(key)
      await decide(proposal)
    }
  }
}

/** Runs one turn with no window, and gives the exit status. */
export async function runTurn(request: RunRequest, options: Omit<ProjectOptions, 'publish'>): Promise<number> {
  const events = new Listeners<CoreEvent>()
  const overrides = { permissions: { allow: request.allow } }
  const isUnattended = !process.stdin.isTTY
  const project = await openProject({ ...options, overrides, isUnattended, publish: events.emit })
  const output = request.json ? jsonOutput() : textOutput()
  const ending = new AbortController()
  const end = (): void => ending.abort()
  const asker = isUnattended ? nobody : terminalAsker(ending.signal, end)
  let result: TurnResult

  try {
    for (const warning of project.store.warnings) process.stderr.write(`Warning: ${warning}\n`)
    project.settings.assertValid()
    await settleTrust(project, asker)
    const id = await chooseConversation(project, request)
    const handlers = conversationHandlers(project)
    const decide = decideWith(project, id, asker, ending.signal)
    let usage: TurnResult['usage']

    events.add((event) => {
      output.follow(event)
      if (event.type === 'conversation.changed') usage = event.summary.usage
      decide(event).catch((error: unknown) => ending.signal.aborted || options.report('take that decision', error))
    })
    void untilAskedToEnd().then(end)
    ending.signal.addEventListener('abort', () => {
      project.conversations.stopAll().catch((error: unknown) => options.report('stop the turn', error))
    })

    output.start(id)
    await handlers['conversation.send']({ id, prompt: { text: request.prompt, images: [] } })
    result = { conversation: id, ...(await project.conversations.whenIdle(id)), usage }
  } finally {
    end()
    await project.close()
  }
  output.finish(result)
  return result.outcome === 'done' ? 0 : 1
}
