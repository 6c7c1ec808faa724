import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import spawn from 'cross-spawn'
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node'
import { UserError } from '../support/errors'
import { endProcessTree } from '../support/process-tree'
import type { Launch } from './launch'

const GOODBYE_MILLISECONDS = 250
const KEPT_ERROR_OUTPUT = 2000
/** The status of a launcher that did not find its program. */
const NOT_FOUND = 127

export interface ServerProcess {
  connection: MessageConnection
  hasEnded(): boolean
  /** Settles as `work` does, or fails with the cause when the process ends first. */
  whileAlive<Value>(work: Promise<Value>): Promise<Value>
  /** Ends the server and whatever it started. */
  stop(): Promise<void>
}

/** Its writes never reject: vscode-jsonrpc would leave that unhandled, and the end of the process says more. */
class QuietWriter extends StreamMessageWriter {
  override write(message: Parameters<StreamMessageWriter['write']>[0]): Promise<void> {
    return super.write(message).catch((error: unknown) => this.fireError(error))
  }
}

export function startServerProcess(name: string, { program, args, cwd, env, processId }: Launch): ServerProcess {
  const child = spawn(program, args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true })
  const { stdin, stdout, stderr } = child
  if (!stdin || !stdout || !stderr) throw new UserError(`${name} could not be started.`)

  let errorOutput = ''
  stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errorOutput = (errorOutput + text).slice(-KEPT_ERROR_OUTPUT)))
  const connection = createMessageConnection(new StreamMessageReader(stdout), new QuietWriter(stdin))

  let hasEnded = false
  const ended = once(child, 'exit')
    .then(([status, signal]) => {
      const lastWords = errorOutput.trim().split('\n').at(-1)?.slice(0, 200)
      if (status === NOT_FOUND && processId === null) {
        return `The sandbox cannot see ${name} or a program that it needs. Add its folder to sandbox.read in the settings. ${lastWords}`
      }
      return `${name} stopped unexpectedly (${signal ?? `status ${status}`})${lastWords ? `: ${lastWords}` : '.'}`
    })
    .catch((error: Error) => `${name} could not be started: ${error.message}`)
    .finally(() => (hasEnded = true))

  const sayGoodbye = async (): Promise<void> => {
    await connection.sendRequest('shutdown')
    await connection.sendNotification('exit')
    await ended
  }
  const grace = (): Promise<undefined> => delay(GOODBYE_MILLISECONDS, undefined, { ref: false })

  let stopped: Promise<void> | undefined
  async function stop(): Promise<void> {
    // How it takes its leave does not matter, since it is killed next.
    if (!hasEnded) await Promise.race([Promise.allSettled([sayGoodbye()]), ended, grace()])
    if (child.pid !== undefined) await endProcessTree(child.pid, 'SIGKILL')
    await ended
    connection.dispose()
  }

  return {
    connection,
    hasEnded: () => hasEnded,
    async whileAlive(work) {
      const failure = ended.then((cause) => Promise.reject(new UserError(cause)))
      // A broken pipe is noticed just before the exit that explains it.
      const explained = work.catch((error: unknown) => grace().then(() => Promise.reject(error as Error)))
      return Promise.race([explained, failure])
    },
    stop: () => (stopped ??= stop()),
  }
}
