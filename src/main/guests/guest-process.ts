import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import type { McpServer } from '@agentclientprotocol/sdk'
import spawn from 'cross-spawn'
import { messageOf, UserError } from '../support/errors'
import { endProcessTree } from '../support/process-tree'
import type { ProgramPlace } from '../support/program'
import { endWithStet } from '../terminal/process-guard'
import { childEnvironment, UNATTENDED_ENVIRONMENT } from '../terminal/programs'
import { notInstalled } from './failures'
import { findProgram, passedOnTo, type Guest } from './guest'
import { secretsOf } from './mcp-servers'

const KEPT_CHARACTERS = 16_000
const SHOWN_LINES = 8
const SHOWN_CHARACTERS = 1500
/** A guest saves its session as it ends. */
const PARTING_MS = 2000
/** A shorter value is a switch, such as `1` or `true`. */
const SHORTEST_SECRET = 8

export interface GuestProcess {
  child: ChildProcessWithoutNullStreams
  /** How it ended, such as "with status 1". */
  exited: Promise<string>
  /** The end of its standard error. */
  lastWords(): string
  /** Takes what it was given in confidence out of a text that it wrote. */
  redacted(text: string): string
  /** Closes its input, and ends all that it started. Only one that `isWell` gets time to end by itself. */
  end(options: { isWell: boolean }): Promise<void>
}

export async function startProcess(guest: Guest, place: ProgramPlace, servers: McpServer[]): Promise<GuestProcess> {
  const program = await findProgram(guest)
  if (!program) throw notInstalled(guest)
  const ownEnv = { ...guest.askingEnv?.(servers.map(({ name }) => name)), ...passedOnTo(guest) }
  const { file, args, cwd, env } = await place.launch({
    ...{ file: program, args: guest.args, cwd: place.cwd, ownEnv },
    env: { ...childEnvironment(), ...UNATTENDED_ENVIRONMENT, PWD: place.cwd },
    opened: { network: true, writable: guest.writable },
  })
  const options = { cwd, env, detached: process.platform !== 'win32', windowsHide: true }
  const child = spawn(file, args, options) as ChildProcessWithoutNullStreams
  await once(child, 'spawn').catch((error: unknown) => {
    throw new UserError(`${guest.title} cannot start: ${messageOf(error)}`, { cause: error })
  })
  const pid = Number(child.pid)
  const forget = endWithStet(pid)
  const exited = new Promise<string>((resolve) =>
    child.on('exit', (status, signal) => resolve(signal ? `by ${signal}` : `with status ${status}`)),
  )
  let said = ''
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (said = (said + chunk).slice(-KEPT_CHARACTERS)))

  const hidden = [...secretsOf(servers), ...Object.values(ownEnv)].filter(({ length }) => length >= SHORTEST_SECRET)
  const redacted = (text: string): string => hidden.reduce((rest, secret) => rest.replaceAll(secret, '…'), text)
  return {
    child,
    exited,
    redacted,
    lastWords: () =>
      redacted(stripVTControlCharacters(said))
        .trim()
        .split('\n')
        .slice(-SHOWN_LINES)
        .join('\n')
        .slice(-SHOWN_CHARACTERS),
    async end({ isWell }) {
      child.stdin.destroy()
      if (isWell) await Promise.race([exited, delay(PARTING_MS, undefined, { ref: false })])
      await endProcessTree(pid, 'SIGTERM')
      await exited
      forget()
      for (const stream of [child.stdout, child.stderr]) stream.destroy()
    },
  }
}
