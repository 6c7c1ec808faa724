import type { CallToolResult, GetPromptResult } from '@modelcontextprotocol/client'
import type { McpServerState } from '../../shared/mcp'
import type { Fetch } from '../network/fetch'
import { messageOf, UserError, type Report } from '../support/errors'
import { waitAtMost } from '../support/patience'
import type { CallOptions, Connection, Offer } from './connection'
import { ServerLog } from './server-log'
import type { ServerInForce } from './servers-in-force'
import { openSignIn, SignInNeeded, type Challenge, type StoredSignIn } from './sign-ins'
import type { McpTool } from './tool-list'

/** How long a call waits for a server that is starting. */
const CALL_PATIENCE_MS = 15_000
const SIGN_IN_MS = 10 * 60_000
const LONGEST_PROBLEM = 600

export interface ServerOptions {
  root: string
  home: string
  version: string
  fetch: Fetch
  report: Report
  onChange: () => void
  onLogged: () => void
}

/** One server, through its starts, failures and sign-ins. */
export class McpServer {
  readonly log: ServerLog
  readonly createdAt = Date.now()
  state: McpServerState = { kind: 'starting' }
  /** As it last was. A server that has died keeps it, since the next call starts it again. */
  offer: Offer | undefined
  /** Resolves once the latest start has succeeded or failed. */
  started: Promise<void>
  #connection: Connection | undefined
  #ended: Promise<unknown> = Promise.resolve()
  /** Aborted by whatever replaces the present start or sign-in. */
  #attempt = new AbortController()
  #challenge: Challenge = {}
  #refusedToken: string | undefined
  #isClosed = false

  /** `after` is the end of the server that it replaces, which may hold a port or a lock. */
  constructor(
    readonly setting: ServerInForce,
    private readonly options: ServerOptions,
    after?: Promise<unknown>,
  ) {
    this.log = new ServerLog(options.onLogged)
    for (const { value, standIn } of setting.secrets) this.log.keepSecret(value, standIn)
    if (after) this.#ended = after
    this.started = this.#start(this.#attempt.signal)
  }

  get isSignedIn(): boolean {
    return this.#token() !== undefined
  }

  restart(): void {
    if (this.#isClosed) return
    const signal = this.#disconnect()
    this.#become({ kind: 'starting' })
    this.started = this.#start(signal)
  }

  /** The person may have signed in from another window, or the cause of a failure may have passed. */
  restartIfDown(): void {
    const { state } = this
    const hasNewToken = state.kind === 'needs-sign-in' && !state.url && this.#token() !== this.#refusedToken
    // A first start that failed a moment ago would only fail again.
    const mayWork = this.offer !== undefined || Date.now() - this.createdAt > CALL_PATIENCE_MS
    if ((state.kind === 'failed' && mayWork) || hasNewToken) this.restart()
  }

  /** Throws, with the reason, unless it is ready soon. */
  async whenReady(signal?: AbortSignal): Promise<Offer> {
    this.restartIfDown()
    await waitAtMost(CALL_PATIENCE_MS, this.started, signal)
    if (this.state.kind === 'ready' && this.offer) return this.offer
    throw this.#unavailable()
  }

  call(tool: McpTool, input: Record<string, unknown>, options: CallOptions): Promise<CallToolResult> {
    return this.#ask((connection) => connection.call(tool, input, options), options.signal)
  }

  getPrompt(name: string, values: Record<string, string>): Promise<GetPromptResult> {
    return this.#ask((connection) => connection.getPrompt(name, values))
  }

  /** Gives the page to open. The server starts again once the person has signed in there. */
  async signIn(): Promise<string> {
    const { setting } = this
    if (setting.type === 'stdio' || this.state.kind !== 'needs-sign-in')
      throw new UserError(`${setting.name} does not ask for a sign-in.`)
    const replaced = this.#disconnect()
    const signal = AbortSignal.any([replaced, AbortSignal.timeout(SIGN_IN_MS)])
    const { signIn } = await import('./connection')
    return new Promise((resolve, reject) => {
      const onPage = (url: string): void => {
        this.#become({ kind: 'needs-sign-in', url })
        resolve(url)
      }
      signIn(setting, { challenge: this.#challenge, fetch: this.options.fetch, onPage, signal })
        .then((signedIn) => {
          replaced.throwIfAborted()
          this.#signInAt(setting.url).write(signedIn)
          this.log.add('Signed in.')
          this.restart()
        })
        .catch((error: unknown) => {
          const problem = `The sign-in did not succeed. ${signal.aborted ? 'It was not finished.' : this.#worded(error)}`
          if (!replaced.aborted) this.#become({ kind: 'needs-sign-in', problem })
          reject(new UserError(problem))
        })
    })
  }

  signOut(): void {
    if (this.setting.type !== 'stdio') this.#signInAt(this.setting.url).remove()
    this.offer = undefined
    this.restart()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#disconnect()
    this.state = { kind: 'failed', problem: 'It was stopped.' }
    await this.#ended
  }

  readonly #signInAt = (url: string): StoredSignIn => openSignIn(this.options.home, url, this.log)

  #token(): string | undefined {
    return this.setting.type === 'stdio' ? undefined : this.#signInAt(this.setting.url).read()?.tokens.access_token
  }

  #worded(error: unknown): string {
    return this.log.withoutSecrets(messageOf(error)).slice(0, LONGEST_PROBLEM).toWellFormed().trim()
  }

  #unavailable(): UserError {
    return new UserError(`The MCP server ${this.setting.name} is not ready. ${problemOf(this.state)}`)
  }

  #become(state: McpServerState): void {
    this.state = state
    if ('problem' in state && state.problem) this.log.add(state.problem)
    this.options.onChange()
  }

  /** Gives the signal for whatever comes next. */
  #disconnect(): AbortSignal {
    this.#attempt.abort()
    this.#attempt = new AbortController()
    const closing = this.#connection?.close().catch((error: unknown) => this.options.report('end an MCP server', error))
    this.#ended = Promise.all([this.#ended, closing])
    this.#connection = undefined
    return this.#attempt.signal
  }

  #fail(error: unknown): void {
    this.#disconnect()
    if (!(error instanceof SignInNeeded)) return this.#become({ kind: 'failed', problem: this.#worded(error) })
    this.#challenge = error.challenge
    this.#refusedToken = this.#token()
    this.#become({ kind: 'needs-sign-in' })
  }

  async #start(replaced: AbortSignal): Promise<void> {
    const { setting, options, log } = this
    const takeOffer = (changed: Partial<Offer>): void => {
      if (replaced.aborted) return
      this.offer = { tools: [], prompts: [], ...this.offer, ...changed }
      options.onChange()
    }
    try {
      const [{ Connection }] = await Promise.all([import('./connection'), this.#ended])
      if (replaced.aborted) return
      log.add(`Started at ${new Date().toLocaleTimeString()}.`)
      for (const name of setting.unexpanded) log.add(`\${${name}} stays as written: it is unset, or a model's key.`)
      const onLost = (error: Error): void => void (replaced.aborted || this.#fail(error))
      this.#connection = new Connection(setting, {
        ...options,
        log,
        signIn: this.#signInAt,
        onOffer: takeOffer,
        onLost,
      })
      takeOffer(await this.#connection.open())
      if (!replaced.aborted) this.#become({ kind: 'ready' })
    } catch (error) {
      if (!replaced.aborted) this.#fail(error)
    }
  }

  async #ask<Answer>(
    request: (to: Connection) => Promise<Answer>,
    signal?: AbortSignal,
    isRetry = false,
  ): Promise<Answer> {
    await this.whenReady(signal)
    const connection = this.#connection
    if (!connection) throw this.#unavailable()
    try {
      return await request(connection)
    } catch (error) {
      if (isRetry || !connection.isForgotten(error))
        throw new UserError(`The MCP server ${this.setting.name} failed. ${this.#worded(error)}`)
      if (this.#connection === connection) this.restart()
      return this.#ask(request, signal, true)
    }
  }
}

/** Why a server that is not ready is not. */
export function problemOf(state: McpServerState): string {
  if (state.kind === 'failed') return state.problem
  return state.kind === 'needs-sign-in' ? new SignInNeeded().message : 'It is still starting.'
}
