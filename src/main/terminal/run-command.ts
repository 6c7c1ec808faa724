import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { constants } from 'node:os'
import { codeOf, UserError } from '../support/errors'
import { endProcessTree } from '../support/process-tree'
import { launchPlainly, type Launcher } from '../support/program'
import { relayCommand, RUN_RELAYED } from './command-relay'
import { killMarkedRun, markOfRun } from './git-bash-tree'
import { endWithStet } from './process-guard'
import { childEnvironment, findBash, UNATTENDED_ENVIRONMENT } from './programs'

/** A number is the exit status. */
export type Ending = number | 'timed-out' | 'stopped'

export interface CommandOptions {
  command: string
  cwd: string
  timeoutMs: number
  signal?: AbortSignal
  env?: Record<string, string>
  /** Starts it somewhere else, such as in a sandbox. */
  launch?: Launcher
  /** Without it, standard input is empty. */
  input?: Buffer
  /** Standard output and error, in the order they were written. */
  onOutput(text: string): void
  /** The shell has exited, and a process that it started still holds its output. */
  onLeftRunning?(leftover: LeftoverProcesses): void
}

export interface LeftoverProcesses {
  isRunning(): boolean
  end(): Promise<void>
}

/**
 * Node gives a child sockets, on which opening /dev/stdout or /dev/stdin fails, so `cat` lends it real pipes.
 * The mark follows the command's last output down the same pipe, whatever else keeps that pipe open.
 * Both outlive a SIGTERM, which a script that cleans up with `kill 0` sends them too.
 */
const WRAPPER = `{ trap : TERM; ${RUN_RELAYED} 2>&1; printf '\\0%s %d\\n' "$2" $?; } | { trap '' TERM; exec cat; }`
/** The command starts at the first line of input, which is sent once the guard knows of it. */
const PREAMBLE = 'exec 2>/dev/null; trap : TERM; read -r || exit;'
const LONGEST_MARK = 64

const isWindows = process.platform === 'win32'

/** Passes output on until the mark, and then gives the exit status that follows it. */
function watchForMark(id: string, onOutput: (text: string) => void): (chunk: string) => number | undefined {
  const mark = new RegExp(`\\x00${id} (\\d+)\\n`)
  let held = ''
  return (chunk) => {
    const text = held + chunk
    const found = mark.exec(text)
    const partial = text.lastIndexOf('\0')
    const end = found?.index ?? (partial >= 0 && text.length - partial < LONGEST_MARK ? partial : text.length)
    held = text.slice(end)
    if (end > 0) onOutput(text.slice(0, end))
    return found ? Number(found[1]) : undefined
  }
}

/** Runs a command in bash, and resolves when that shell exits. A timeout or the signal ends its whole process tree. */
export async function runCommand(options: CommandOptions): Promise<Ending> {
  const { command, cwd, timeoutMs, signal, input, launch = launchPlainly } = options
  if (signal?.aborted) return 'stopped'
  const [relayed, id] = [relayCommand(command), randomUUID()]
  const script = `${PREAMBLE} ${relayed.receive} ${input ? 'cat |' : 'exec </dev/null;'} ${WRAPPER}`
  const program = await launch({
    file: findBash(),
    args: ['--norc', '-c', script, 'bash', id],
    cwd,
    env: { ...childEnvironment(), ...UNATTENDED_ENVIRONMENT, PWD: cwd },
    ownEnv: { ...options.env, ...relayed.env, ...(isWindows && markOfRun(id)) },
  })
  if (signal?.aborted) return 'stopped'
  if (!existsSync(program.cwd)) throw new UserError(`The folder ${cwd} no longer exists, so no command can run in it.`)
  const child = spawn(program.file, program.args, {
    cwd: program.cwd,
    env: program.env,
    stdio: 'pipe',
    // Its own session: no terminal to prompt on, and one id for all that it starts.
    detached: !isWindows,
    windowsHide: true,
  })
  if (child.pid !== undefined) child.on('exit', endWithStet(child.pid))
  const output = child.stdout as Socket
  // Only what fails before the shell starts, such as a sandbox, speaks here.
  const startErrors = (child.stderr as Socket).setEncoding('utf8').on('data', options.onOutput)
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null
  const end = async (): Promise<void> => {
    try {
      if (isWindows) await killMarkedRun(id)
    } finally {
      if (child.pid !== undefined) await endProcessTree(child.pid, 'SIGTERM')
    }
  }

  let timer: NodeJS.Timeout | undefined
  const listening = new AbortController()
  try {
    const ending = await new Promise<Ending>((resolve, reject) => {
      const read = watchForMark(id, options.onOutput)
      output.setEncoding('utf8').on('data', (chunk: string) => {
        const status = read(chunk)
        if (status === undefined) return
        output.removeAllListeners('data')
        resolve(status)
      })
      child.on('error', reject)
      // No mark comes when the command sends SIGKILL to its own process group.
      child.on('close', (code, killer) => resolve(code ?? 128 + constants.signals[killer ?? 'SIGKILL']))
      child.stdin.on('error', (error) => {
        // A command need not read its input.
        if (!['EPIPE', 'EOF', 'ECONNRESET', 'ENOTCONN'].includes(codeOf(error) ?? '')) reject(error)
      })
      child.stdin.write('\n')
      child.stdin.end(input)
      timer = setTimeout(resolve, timeoutMs, 'timed-out')
      signal?.addEventListener('abort', () => resolve('stopped'), { signal: listening.signal })
    })
    if (typeof ending !== 'number') await end()
    else if (isRunning()) options.onLeftRunning?.({ isRunning, end })
    return ending
  } finally {
    clearTimeout(timer)
    listening.abort()
    // What is left running may go on printing, unheard, and must not keep Stet alive.
    for (const stream of [output, startErrors]) stream.removeAllListeners('data').resume().unref()
    child.unref()
  }
}
