// The library's own transport signals only the process that it started, and leaves it running if Stet is killed.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { ReadBuffer, serializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import spawn from 'cross-spawn'
import { PROXY_VARIABLES } from '../network/proxies'
import { codeOf, isMissing, messageOf, UserError } from '../support/errors'
import { waitAtMost } from '../support/patience'
import { endProcessTree } from '../support/process-tree'
import { endWithStet } from '../terminal/process-guard'
import type { ServerLog } from './server-log'
import type { StdioServer } from './servers-in-force'

const LARGEST_MESSAGE_MB = 32
const GOODBYE_MS = 250
const ALSO_INHERITED = [...PROXY_VARIABLES, 'NODE_EXTRA_CA_CERTS', 'LANG', 'TMPDIR']

function environmentOf({ env }: StdioServer): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(ALSO_INHERITED.map((name) => [name, process.env[name]]))
  return { ...getDefaultEnvironment(), ...inherited, ...env }
}

export class StdioTransport implements Transport {
  onclose: Transport['onclose']
  onerror: Transport['onerror']
  onmessage: Transport['onmessage']
  /** Why it ended, when Stet did not ask for that. */
  failure: string | undefined
  readonly #buffer = new ReadBuffer({ maxBufferSize: LARGEST_MESSAGE_MB * 1024 * 1024 })
  #running: { child: ChildProcess; exited: Promise<unknown>; drained: Promise<unknown>; forget(): void } | undefined
  #closed: Promise<void> | undefined

  constructor(
    private readonly server: StdioServer,
    private readonly cwd: string,
    private readonly log: ServerLog,
  ) {}

  async start(): Promise<void> {
    const { server, cwd, log } = this
    const detached = process.platform !== 'win32'
    const child = spawn(server.command, server.args, { cwd, env: environmentOf(server), detached, windowsHide: true })
    if (child.pid === undefined) {
      const [error] = (await once(child, 'error')) as [Error]
      throw new UserError(isMissing(error) ? `${server.command} was not found.` : messageOf(error))
    }
    const whenEmits = (event: string): Promise<unknown> => new Promise((resolve) => child.once(event, resolve))
    this.#running = { child, exited: whenEmits('exit'), drained: whenEmits('close'), forget: endWithStet(child.pid) }
    child.on('error', (error) => this.#fail(messageOf(error)))
    child.on('exit', (status, signal) => this.#fail(`It ended with ${signal ?? `status ${status}`}.`))
    // A broken pipe comes just before the exit that explains it.
    child.stdin?.on('error', (error) => codeOf(error) === 'EPIPE' || this.onerror?.(error))
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk))
    child.stderr?.setEncoding('utf8').on('data', log.addPiece)
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#running?.child.stdin?.write(serializeMessage(message))
    return Promise.resolve()
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#end().finally(() => this.onclose?.()))
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk)
    } catch {
      return this.#fail(`It sent a message of over ${LARGEST_MESSAGE_MB} MB.`)
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage()
        if (!message) return
        this.onmessage?.(message)
      } catch (error) {
        this.onerror?.(new Error('It wrote a line that is no MCP message.', { cause: error }))
      }
    }
  }

  #fail(failure: string): void {
    if (this.#closed) return
    this.failure = failure
    this.close().catch((error: unknown) => this.log.add(`It could not be ended: ${messageOf(error)}`))
  }

  async #end(): Promise<void> {
    const running = this.#running
    if (running?.child.pid === undefined) return
    const { child, exited, drained, forget } = running
    child.stdin?.end()
    // Only on Linux can its children be found once it has gone.
    if (process.platform === 'linux') await waitAtMost(GOODBYE_MS, exited)
    await endProcessTree(running.child.pid, 'SIGTERM')
    forget()
    await waitAtMost(GOODBYE_MS, drained)
    for (const stream of child.stdio) stream?.destroy()
    this.log.endPieces()
  }
}
