import type { Prompt, PromptImage } from '../../shared/conversation'
import { GuestSetupError } from '../guests/failures'
import type { ProjectSettings } from '../settings/types'
import { messageOf, UserError, type Report } from '../support/errors'
import { inspectImage } from '../tools/files/media'
import type { Conversation } from './conversation'
import type { MessageLog } from '../agent/message-log'
import { ModelError } from '../providers/model'
import type { Recovery } from './recovery'
import type { RunningTurns } from './running-turns'
import { firstLine } from '../agent/text'
import type { TurnRunner } from './turn'

export interface TurnResult {
  outcome: 'done' | 'stopped' | 'failed'
  error?: string
}

interface Job {
  activity: 'working' | 'compacting'
  run(log: MessageLog, signal: AbortSignal): Promise<unknown>
}

/** The window knows an image's type only by its name, and the service refuses one that is not what it is said to be. */
function checkedImage({ data }: PromptImage, index: number): PromptImage {
  const image = inspectImage(Buffer.from(data, 'base64'))
  if (image && image.problem === undefined) return { mediaType: image.mediaType, data }
  const problem = image?.problem ?? 'it is no PNG, JPEG, GIF or WebP'
  throw new UserError(`Image ${index + 1} cannot be sent: ${problem}. Remove it, or attach another.`)
}

/** Runs the turns of one conversation, one at a time. */
export class Turns {
  #running: { controller: AbortController; ended: Promise<void> } | undefined
  #result: TurnResult = { outcome: 'done' }
  /** Commands wait for each other, so that a prompt cannot slip into the middle of going back. */
  #lastCommand: Promise<unknown> = Promise.resolve()
  #commandsUnderWay = 0

  constructor(
    private readonly conversation: Conversation,
    private readonly runner: TurnRunner,
    private readonly recovery: Recovery,
    private readonly runningTurns: Pick<RunningTurns, 'enter'>,
    private readonly settings: Pick<ProjectSettings, 'assertValid'>,
    private readonly report: Report,
  ) {}

  get isIdle(): boolean {
    return !this.#running && this.#commandsUnderWay === 0
  }

  /** Runs `work` as the conversation's owner, after mending whatever a crash left. */
  asOwner<Result>(work: () => Result | Promise<Result>, hold = () => this.conversation.hold()): Promise<Result> {
    const outcome = this.#lastCommand.then(async () => {
      const release = hold()
      try {
        if (this.#running?.controller.signal.aborted) await this.whenIdle()
        if (!this.#running && this.conversation.state.isMidTurn) await this.recovery.recover(this.conversation)
        return await work()
      } finally {
        release()
      }
    })
    this.#commandsUnderWay++
    this.#lastCommand = Promise.allSettled([outcome]).then(() => this.#commandsUnderWay--)
    return outcome
  }

  /** Mends a turn that a crash cut short. One that another process is still running is left alone. */
  async recoverIfCrashed(): Promise<void> {
    if (this.#running || !this.conversation.state.isMidTurn) return
    const release = this.conversation.tryHold()
    if (release)
      await this.asOwner(
        () => undefined,
        () => release,
      )
  }

  send(prompt: Prompt): Promise<void> {
    return this.asOwner(() => {
      if (!prompt.text.trim() && prompt.images.length === 0) throw new UserError('The message is empty.')
      this.settings.assertValid()
      this.#enqueue({ ...prompt, images: prompt.images.map(checkedImage) })
    })
  }

  sendAfter(prepare: () => Promise<string>): Promise<void> {
    return this.asOwner(async () => {
      this.settings.assertValid()
      this.#enqueue({ text: await prepare(), images: [] })
    })
  }

  retry(): Promise<void> {
    return this.asOwner(() => {
      const { state, transcript, silentRequests } = this.conversation
      if (silentRequests.size > 0) return silentRequests.forEach((request) => request.abort())
      // The second click of two, or another window's.
      if (this.#running) return
      if (!state.retryItem) throw new UserError('There is nothing to try again.')
      this.settings.assertValid()
      transcript.remove([state.retryItem])
      this.#startTurn()
    })
  }

  compact(): Promise<void> {
    return this.asOwner(async () => {
      if (this.#running) throw new UserError('The agent is working. Compact when it has finished, or stop it first.')
      if (this.conversation.state.guest) throw new UserError('This agent looks after its own context.')
      if (!(await this.conversation.loadLog()).hasReply) throw new UserError('There is nothing to compact yet.')
      this.#start({ activity: 'compacting', run: (log, signal) => this.runner.compact(this.conversation, log, signal) })
    })
  }

  async stop(): Promise<void> {
    this.#interrupt()
    await this.whenIdle()
  }

  /** Also stops a turn that a command under way is about to start. */
  async stopForGood(): Promise<void> {
    await this.stop()
    await this.#lastCommand
    await this.stop()
  }

  async whenIdle(): Promise<TurnResult> {
    while (this.#running) await this.#running.ended
    return this.#result
  }

  readonly #interrupt = (): void => {
    this.#running?.controller.abort()
    this.conversation.review.stopHooks()
  }

  #enqueue(prompt: Prompt): void {
    this.conversation.outbox.add(prompt)
    if (this.#running) this.conversation.publishSummary()
    else this.#startTurn()
  }

  #startTurn(): void {
    const conversation = this.conversation
    const { transcript, state } = conversation
    const isFirst = state.guest ? state.seenEntry === undefined : conversation.isLogEmpty
    const prompts = conversation.outbox.all()
    for (const prompt of prompts) if (!prompt.isShown) conversation.showPrompt(prompt)
    const offer = state.retryItem && transcript.get(state.retryItem)
    if (offer && offer.kind === 'status') transcript.put({ ...offer, canRetry: false })
    conversation.startFollowingTimeline()
    conversation.update(
      {
        title: state.title ?? (firstLine(prompts[0]?.text ?? '') || undefined),
        turn: prompts[0]?.id ?? state.turn,
        retryItem: undefined,
      },
      { isNews: true },
    )
    this.#start({ activity: 'working', run: (log, signal) => this.runner.run(conversation, log, { signal, isFirst }) })
  }

  #start(job: Job): void {
    const conversation = this.conversation
    const leave = this.runningTurns.enter(conversation.id, this.#interrupt)
    const release = conversation.hold()
    const controller = new AbortController()
    const finish = (): void => {
      this.#running = undefined
      try {
        // What was sent too late for the last request starts the next turn.
        if (this.#result.outcome === 'done' && !controller.signal.aborted && !conversation.outbox.isEmpty())
          this.#startTurn()
        else conversation.setActivity({ kind: 'idle' })
      } finally {
        release()
        leave()
      }
    }
    const ended = this.#run(job, controller.signal)
      .finally(finish)
      .catch((error: unknown) => {
        this.#result = { outcome: 'failed', error: messageOf(error) }
        this.report('end the turn', error)
      })
    this.#running = { controller, ended }
    conversation.setActivity({ kind: job.activity })
  }

  async #run({ activity, run }: Job, signal: AbortSignal): Promise<void> {
    const conversation = this.conversation
    const isTurn = activity === 'working'
    conversation.update({ isMidTurn: isTurn })
    const log = await conversation.loadLog()
    try {
      await run(log, signal)
      this.#result = { outcome: 'done' }
    } catch (error) {
      this.recovery.closeOpenCalls(conversation, log)
      this.#result = signal.aborted ? this.#stopped(isTurn) : this.#failed(error, isTurn)
    } finally {
      conversation.review.endTurn()
    }
    conversation.update({ isMidTurn: false })
  }

  #stopped(canRetry: boolean): TurnResult {
    this.conversation.say('info', 'Stopped.', canRetry ? {} : undefined)
    return { outcome: 'stopped' }
  }

  #failed(error: unknown, canRetry: boolean): TurnResult {
    const isExpected = error instanceof ModelError || error instanceof UserError
    const text = isExpected ? error.message : `Something went wrong in Stet: ${messageOf(error)}`
    const cause =
      error instanceof ModelError && error.failure === 'key'
        ? 'key'
        : error instanceof GuestSetupError
          ? error.step
          : undefined
    this.conversation.say('error', text, canRetry ? { cause } : undefined)
    if (!isExpected) this.report('finish the turn', error)
    return { outcome: 'failed', error: text }
  }
}
