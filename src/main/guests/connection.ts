import { setImmediate as yieldToOthers, setTimeout as delay } from 'node:timers/promises'
import {
  client,
  MessageTooLargeError,
  methods,
  RequestError,
  type ClientConnection,
  type CreateElicitationRequest,
  type CreateElicitationResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from '@agentclientprotocol/sdk'
import { z } from 'zod'
import { cutMiddle } from '../agent/text'
import { UserError } from '../support/errors'
import { notSignedIn } from './failures'
import type { Guest } from './guest'
import type { GuestProcess } from './guest-process'
import { openWire, type WireListener } from './wire'

const AUTHENTICATION_REQUIRED = -32000
const MOST_NONSENSE_LINES = 1000
const ERROR_CHARACTERS = 1500
/** The end of its output and its exit are heard a moment apart. */
const EXIT_MS = 500

export interface GuestListener extends WireListener {
  updated(notification: SessionNotification): void
  /** `signal` aborts when the guest takes the request back, or has gone. */
  askedLeave(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse>
  askedForm(request: CreateElicitationRequest, signal: AbortSignal): Promise<CreateElicitationResponse>
}

/** The guest answered a request with an error, and is still there. */
export class GuestRefusal extends UserError {}

const detailsSchema = z.union([
  z.string(),
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({ message: z.string() }).transform(({ message }) => message),
])

/** Requests to one running guest. Whatever goes wrong with one is a UserError that names the guest. */
export class GuestConnection {
  /** The guest's own words for how to sign in. */
  signInWays: string[] = []
  readonly #link: ClientConnection
  #nonsenseLines = 0

  constructor(
    private readonly guest: Guest,
    private readonly running: GuestProcess,
    listener: GuestListener,
  ) {
    const wire = openWire(running.child, {
      heard: listener.heard,
      heardNonsense: () => {
        listener.heardNonsense()
        if (++this.#nonsenseLines === MOST_NONSENSE_LINES) this.giveUp('keeps sending what Stet cannot read')
      },
    })
    this.#link = client({ name: 'stet' })
      .onNotification(methods.client.session.update, ({ params }) => listener.updated(params))
      .onRequest(methods.client.session.requestPermission, ({ params, signal }) => listener.askedLeave(params, signal))
      .onRequest(methods.client.elicitation.create, ({ params, signal }) => listener.askedForm(params, signal))
      .connect(wire)
    // A program that it started may keep its output open.
    void running.exited.then(() => delay(EXIT_MS, undefined, { ref: false })).then(() => this.#link.close())
  }

  get isOpen(): boolean {
    return !this.#link.signal.aborted
  }

  /** The library checks what a guest asks and tells, but not what it answers. */
  async request<Answer>(method: string, params: object, answer: z.ZodType<Answer>): Promise<Answer> {
    const given = await this.#link.agent.request(method, params).catch(async (error: unknown) => {
      throw await this.#explain(error)
    })
    // What it sent just before its answer is still on its way to the listener.
    await yieldToOthers()
    const { success, data } = answer.safeParse(given)
    if (success) return data
    throw new GuestRefusal(`${this.guest.title} answered ${method} in a way that Stet cannot read.`)
  }

  notify(method: string, params: object): Promise<void> {
    return this.#link.agent.notify(method, params)
  }

  /** Fails every open request. `fault` follows the guest's name. */
  giveUp(fault: string): void {
    this.#link.close(new UserError(this.#withLastWords(`${this.guest.title} ${fault}, so Stet ended it.`)))
  }

  close(): void {
    this.#link.close()
  }

  async #explain(error: unknown): Promise<UserError> {
    const { guest, running } = this
    if (error instanceof UserError) return error
    if (error instanceof MessageTooLargeError)
      return new UserError(`${guest.title} sent a message of more than 32 MB, so Stet ended it.`)
    if (error instanceof RequestError) {
      const parts = new Set([error.message, detailsSchema.safeParse(error.data).data ?? error.message])
      const said = cutMiddle(running.redacted([...parts].join(': ')), ERROR_CHARACTERS)
      return error.code === AUTHENTICATION_REQUIRED
        ? notSignedIn(guest, said, this.signInWays)
        : new GuestRefusal(`${guest.title} failed: ${said}`)
    }
    const how = await Promise.race([running.exited, delay(EXIT_MS)])
    const what = how ? `ended unexpectedly, ${how}` : 'closed its connection'
    return new UserError(this.#withLastWords(`${guest.title} ${what}.`), { cause: error })
  }

  #withLastWords(message: string): string {
    const words = this.running.lastWords()
    const hint = this.#nonsenseLines > 0 ? ' It printed lines that are not in the Agent Client Protocol.' : ''
    return `${message}${hint}${words && ` Its last words:\n${words}`}`
  }
}
