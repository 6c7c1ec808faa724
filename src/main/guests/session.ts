// A guest's program with one session open in it. It lasts for one turn, so nothing runs while the person reviews.
import { methods, PROTOCOL_VERSION, type ContentBlock, type McpServer } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import type { GuestOption } from '../../shared/guest'
import { UserError } from '../support/errors'
import type { ProgramPlace } from '../support/program'
import { GuestConnection, GuestRefusal, type GuestListener } from './connection'
import type { Guest } from './guest'
import { startProcess, type GuestProcess } from './guest-process'
import { configOptionsSchema, MODES, openedSchema, withListed, withMode } from './options'

const ANSWER_SECONDS = 90
/** How long a guest has to wind down after Stop. */
const CANCEL_MS = 3000

/** Enough to take a session up again. Guests file their sessions by folder. */
export interface EarlierSession {
  id: string
  cwd: string
}

const flag = z.unknown().optional().transform(Boolean)
const flags = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess((value) => value ?? {}, z.object(shape))

const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentCapabilities: flags({
    loadSession: flag,
    promptCapabilities: flags({ image: flag }),
    mcpCapabilities: flags({ http: flag, sse: flag }),
    sessionCapabilities: flags({ resume: flag }),
  }),
  authMethods: z.array(z.object({ name: z.string(), description: z.string().nullish() })).catch([]),
})
type Abilities = z.infer<typeof greetingSchema>['agentCapabilities']

export class GuestSession {
  id = ''
  /** It remembers the earlier turns. */
  isResumed = false
  takesImages = false
  options: GuestOption[] = []
  /** The names of the MCP servers that it has no way to reach. */
  serversLeftOut: string[] = []

  private constructor(
    private readonly guest: Guest,
    private readonly cwd: string,
    private readonly servers: McpServer[],
    private readonly running: GuestProcess,
    private readonly connection: GuestConnection,
  ) {}

  static async start(
    guest: Guest,
    place: ProgramPlace,
    servers: McpServer[],
    listener: GuestListener,
  ): Promise<GuestSession> {
    const running = await startProcess(guest, place, servers)
    return new GuestSession(guest, place.cwd, servers, running, new GuestConnection(guest, running, listener))
  }

  /** Takes up the earlier session where the guest can, and otherwise begins one. */
  async open(earlier: EarlierSession | undefined, signal: AbortSignal): Promise<void> {
    const { guest, cwd, servers } = this
    const abilities = await this.#greet(signal)
    const mcpServers = servers.filter((server) => !('type' in server) || abilities.mcpCapabilities[server.type])
    this.serversLeftOut = servers.filter((server) => !mcpServers.includes(server)).map(({ name }) => name)
    this.takesImages = abilities.promptCapabilities.image

    const { resume, load, new: begin } = methods.agent.session
    const takeUp = abilities.sessionCapabilities.resume ? resume : abilities.loadSession ? load : undefined
    if (takeUp && earlier?.cwd === cwd) {
      try {
        const { options } = await this.#ask(takeUp, { sessionId: earlier.id, cwd, mcpServers }, openedSchema, signal)
        Object.assign(this, { id: earlier.id, options, isResumed: true })
        return
      } catch (error) {
        // It has lost that session, which the caller says when it finds this one new.
        if (!(error instanceof GuestRefusal)) throw error
      }
    }
    const { id, options } = await this.#ask(begin, { cwd, mcpServers }, openedSchema, signal)
    if (id === undefined) throw new UserError(`${guest.title} began a session and gave it no id.`)
    Object.assign(this, { id, options })
  }

  async choose(option: string, value: string, signal: AbortSignal): Promise<void> {
    const { setMode, setConfigOption } = methods.agent.session
    const sessionId = this.id
    if (option === MODES) {
      await this.#ask(setMode, { sessionId, modeId: value }, z.unknown(), signal)
      this.options = withMode(this.options, value)
    } else {
      const answer = z.object({ configOptions: configOptionsSchema })
      const { configOptions } = await this.#ask(setConfigOption, { sessionId, configId: option, value }, answer, signal)
      this.options = withListed(this.options, configOptions)
    }
  }

  /** Gives the guest's reason for ending. Throws on Stop, once the guest has wound down or its time is up. */
  async prompt(prompt: ContentBlock[], signal: AbortSignal): Promise<string> {
    const { connection, id: sessionId } = this
    let timer: NodeJS.Timeout | undefined
    const cancel = (): void => {
      timer = setTimeout(() => connection.close(), CANCEL_MS)
      connection.notify(methods.agent.session.cancel, { sessionId }).catch(() => connection.close())
    }
    signal.throwIfAborted()
    signal.addEventListener('abort', cancel)
    try {
      const answer = z.object({ stopReason: z.string() })
      const { stopReason } = await connection.request(methods.agent.session.prompt, { sessionId, prompt }, answer)
      signal.throwIfAborted()
      return stopReason
    } finally {
      signal.removeEventListener('abort', cancel)
      clearTimeout(timer)
    }
  }

  giveUp(fault: string): void {
    this.connection.giveUp(fault)
  }

  end(): Promise<void> {
    const isWell = this.connection.isOpen
    this.connection.close()
    return this.running.end({ isWell })
  }

  async #greet(signal: AbortSignal): Promise<Abilities> {
    const greeting = {
      protocolVersion: PROTOCOL_VERSION,
      // It reads, writes and runs in the draft by itself, so Stet offers no files and no terminal.
      clientCapabilities: { elicitation: { form: {} } },
    }
    const answer = await this.#ask(methods.agent.initialize, greeting, greetingSchema, signal)
    if (answer.protocolVersion !== PROTOCOL_VERSION) {
      throw new UserError(
        `${this.guest.title} speaks version ${answer.protocolVersion} of the Agent Client Protocol, and Stet speaks version ${PROTOCOL_VERSION}.`,
      )
    }
    this.connection.signInWays = answer.authMethods.map(({ name, description }) => description ?? name)
    return answer.agentCapabilities
  }

  /** For a request that no model has to think about. */
  async #ask<Answer>(method: string, params: object, answer: z.ZodType<Answer>, signal: AbortSignal): Promise<Answer> {
    const { connection } = this
    signal.throwIfAborted()
    const stop = (): void => connection.close()
    const timer = setTimeout(() => connection.giveUp(`did not answer in ${ANSWER_SECONDS} s`), ANSWER_SECONDS * 1000)
    signal.addEventListener('abort', stop)
    try {
      return await connection.request(method, params, answer)
    } finally {
      signal.removeEventListener('abort', stop)
      clearTimeout(timer)
    }
  }
}
