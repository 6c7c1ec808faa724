// This file and those that it imports hold the client library. They load when the first server starts.
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  Client,
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type GetPromptResult,
  type Prompt,
  type Transport,
} from '@modelcontextprotocol/client'
import { NetworkError } from '../network/errors'
import type { Fetch } from '../network/fetch'
import { messageOf, UserError } from '../support/errors'
import { waitAtMost } from '../support/patience'
import { httpTransport } from './http-transport'
import type { ServerLog } from './server-log'
import type { ServerInForce } from './servers-in-force'
import { SignInNeeded, type StoredSignIn } from './sign-ins'
import { StdioTransport } from './stdio-transport'
import { toolsOf, type McpTool } from './tool-list'

export { signIn } from './sign-in'

const START_MS = 60_000
const CALL_MS = 120_000
const PROMPT_MS = 30_000
const GOODBYE_MS = 250
const LONGEST_INSTRUCTIONS = 4000

/** What a server has for the model and the person. */
export interface Offer {
  tools: McpTool[]
  prompts: Prompt[]
  instructions?: string
}

export interface CallOptions {
  signal: AbortSignal
  onProgress: (words: string) => void
}

export interface ConnectionOptions {
  root: string
  version: string
  fetch: Fetch
  log: ServerLog
  signIn: (url: string) => StoredSignIn
  onOffer: (changed: Partial<Offer>) => void
  /** It is of no more use. */
  onLost: (error: Error) => void
}

export class Connection {
  readonly #server: ServerInForce
  readonly #options: ConnectionOptions
  readonly #client: Client
  readonly #transport: Transport
  readonly #closing = new AbortController()
  /** A list that it changed while it started is newer than the one that it first gave. */
  readonly #changed: Partial<Offer> = {}
  #isOpen = false
  #isChecking = false

  constructor(server: ServerInForce, options: ConnectionOptions) {
    const { root, version, fetch, log, signIn } = options
    const onOffer = (changed: Partial<Offer>): void => options.onOffer(Object.assign(this.#changed, changed))
    this.#server = server
    this.#options = options
    this.#transport =
      server.type === 'stdio' ? new StdioTransport(server, root, log) : httpTransport(server, signIn(server.url), fetch)
    const notListed = (error: Error | null): void => log.add(`Its changed list could not be had: ${messageOf(error)}`)
    this.#client = new Client(
      { name: 'stet', title: 'Stet', version },
      {
        capabilities: { roots: {} },
        logger: { warn: (...words) => log.add(words.join(' ')) },
        listChanged: {
          tools: {
            onChanged: (error, tools) => (tools ? onOffer({ tools: toolsOf(server.name, tools) }) : notListed(error)),
          },
          prompts: { onChanged: (error, prompts) => (prompts ? onOffer({ prompts }) : notListed(error)) },
        },
      },
    )
    const roots = [{ uri: pathToFileURL(root).href, name: basename(root) }]
    this.#client.setRequestHandler('roots/list', () => ({ roots }))
    this.#client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
      log.add(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
    )
    this.#client.onclose = () => this.#lose(this.#explained(new UserError('The connection closed.')))
    this.#client.onerror = (error) => this.#check(error)
  }

  async open(): Promise<Offer> {
    const { name } = this.#server
    const patience = { timeout: START_MS }
    const start = async (): Promise<Offer> => {
      await this.#client.connect(this.#transport, patience)
      const [{ tools }, prompts] = await Promise.all([this.#client.listTools(undefined, patience), this.#prompts()])
      const instructions = this.#client.getInstructions()?.slice(0, LONGEST_INSTRUCTIONS)
      return { tools: toolsOf(name, tools), prompts, instructions }
    }
    // The library's time limit does not cover the opening of an event stream.
    const offer = await waitAtMost(START_MS, start(), this.#closing.signal).catch((error: unknown) => {
      throw this.#explained(error, START_MS)
    })
    if (!offer) throw new UserError(`It gave no answer for ${START_MS / 1000} s.`)
    this.#isOpen = true
    return { ...offer, ...this.#changed }
  }

  call(tool: McpTool, input: Record<string, unknown>, { signal, onProgress }: CallOptions): Promise<CallToolResult> {
    const { timeout = CALL_MS } = this.#server
    const calling = this.#client.callTool(
      { name: tool.ownName, arguments: input },
      {
        signal,
        timeout,
        resetTimeoutOnProgress: true,
        onprogress: ({ message, progress, total }) =>
          onProgress(message ?? (total === undefined ? `${progress}` : `${progress} of ${total}`)),
        // Without its output schema, which the library would throw the result away for after the tool has run.
        toolDefinition: { name: tool.ownName, inputSchema: { type: 'object' } },
      },
    )
    return this.#answerTo(calling, timeout)
  }

  getPrompt(name: string, values: Record<string, string>): Promise<GetPromptResult> {
    return this.#answerTo(this.#client.getPrompt({ name, arguments: values }, { timeout: PROMPT_MS }), PROMPT_MS)
  }

  /** The server has forgotten this session, and so did not run what it was sent. */
  isForgotten(error: unknown): boolean {
    const cause = error instanceof Error ? error.cause : undefined
    return cause instanceof SdkHttpError && [400, 404].includes(cause.status) && this.#transport.sessionId !== undefined
  }

  async close(): Promise<void> {
    const wasOpen = this.#isOpen
    this.#isOpen = false
    this.#closing.abort()
    // A server ends an idle session by itself, so the outcome does not matter.
    if (wasOpen && this.#transport instanceof StreamableHTTPClientTransport)
      await waitAtMost(GOODBYE_MS, Promise.allSettled([this.#transport.terminateSession()]))
    await this.#transport.close()
  }

  /** Its tools are of use without them. */
  async #prompts(): Promise<Prompt[]> {
    try {
      return (await this.#client.listPrompts(undefined, { timeout: PROMPT_MS })).prompts
    } catch (error) {
      this.#options.log.add(`Its prompts could not be listed: ${messageOf(error)}`)
      return []
    }
  }

  async #answerTo<Answer>(request: Promise<Answer>, timeout: number): Promise<Answer> {
    try {
      return await request
    } catch (error) {
      const explained = this.#explained(error, timeout)
      if (explained instanceof SignInNeeded || explained instanceof NetworkError) this.#lose(explained)
      throw explained
    }
  }

  #lose(error: Error): void {
    if (this.#isOpen) this.#options.onLost(error)
  }

  /** Over HTTP a broken stream fails no call, so a ping finds out whether the server is still there. */
  #check(error: Error): void {
    if (this.#closing.signal.aborted || this.#isChecking || error instanceof SignInNeeded) return
    if (this.#isOpen || this.#server.type === 'stdio') this.#options.log.add(error.message)
    if (!this.#isOpen || this.#server.type === 'stdio' || error instanceof SdkHttpError) return
    this.#isChecking = true
    this.#answerTo(this.#client.ping({ timeout: PROMPT_MS }), PROMPT_MS)
      .catch((failure: unknown) => this.isForgotten(failure) && this.#lose(new UserError('It ended the session.')))
      .finally(() => (this.#isChecking = false))
  }

  #explained(error: unknown, timeout = 0): Error {
    if (this.#transport instanceof StdioTransport && this.#transport.failure)
      return new UserError(this.#transport.failure)
    if (error instanceof UserError) return error
    if (error instanceof InsufficientScopeError) {
      const held = this.#server.type === 'stdio' ? undefined : this.#options.signIn(this.#server.url).read()
      const scope = [held?.tokens.scope, error.requiredScope].filter(Boolean).join(' ')
      return new SignInNeeded({ scope, resourceMetadataUrl: error.resourceMetadataUrl })
    }
    if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpAuthentication) return new SignInNeeded()
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
      return new UserError(`It gave no answer for ${timeout / 1000} s.`)
    const status = error instanceof SdkHttpError ? `It answered with status ${error.status}. ` : ''
    return new UserError(status + messageOf(error).replace('Error POSTing to endpoint: ', ''), { cause: error })
  }
}
