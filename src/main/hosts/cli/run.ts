import type { CoreEvent } from '../../../shared/contract'
import type { FileDiff } from '../../../shared/diff'
import type { ReviewSummary } from '../../../shared/review'
import { messageOf, UserError } from '../../support/errors'
import { Listeners } from '../../support/listeners'
import { conversationHandlers } from '../handlers/conversation'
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
  const handlers = conversationHandlers(project.conversations)
  const [latest] = request.continues ? await handlers['conversation.list']({}) : []
  if (request.continues && !latest) throw new UserError('This project has no conversation to continue.')
  const { id } = latest ?? (await handlers['conversation.create']({}))
  // A program that was written before drafts expects its edits to be decided here.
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
  const { commands } = project.reviews
  const asked = new Set<string>()

  async function decide(review: ReviewSummary): Promise<void> {
    const { id, revision } = review
    try {
      const { files } = await commands['review.open']({ id })
      const conflict = files.find((file) => file.conflict)?.conflict
      const diffs = (): Promise<FileDiff[]> =>
        Promise.all(files.map(async (file) => commands['review.diff']({ id, file: file.id })))
      await submit(review, conflict ? { accepted: false, reason: conflict } : await asker.edit(diffs))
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

  return async (event) => {
    if (event.type === 'question.asked') {
      await project.permissions.answer(event.question.id, await asker.permission(event.question.subject))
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
    const handlers = conversationHandlers(project.conversations)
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
