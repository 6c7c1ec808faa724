import { spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import { UserError } from '../support/errors'
import { hasEntries } from './layers'
import { upperOf, type Loan } from './loans'
import type { LinuxPrograms } from './programs'

/** Above the range that the kernel hands out. */
export const PROXY_PORT = 61128
export const PROXY_SOCKET = 'proxy.sock'
const IN_USE = 75
const END_MS = 2000

/**
 * The process that holds a draft's overlays, loopback and process table. Commands join it, each inside walls of its own.
 * It is the first process of that table, so no command can kill it, and all of them end when it does.
 */
export interface Namespaces {
  pid: number
  /** The start of a command line that runs the rest inside, with no walls yet. */
  enter(keepsNetwork: boolean): string[]
  isAlive(): boolean
  end(): Promise<void>
}

/** It ends when its input does, so with Stet, however Stet ends. */
const HOLD = 'read -r'
const READY = 'listening on'
const BRIDGE = `while :; do "$0" -d -d TCP-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,reuseaddr,backlog=512 UNIX-CONNECT:${PROXY_SOCKET}; sleep 1; done &`

function overlayArguments(loan: Loan): string[] {
  const work = join(loan.layer, 'work')
  for (const folder of [upperOf(loan), work]) mkdirSync(folder, { recursive: true })
  // What a file tool wrote in a lent folder lies over the project's.
  const lower = [loan.source, ...(hasEntries(loan.content) ? [loan.content] : [])]
  return [...lower.flatMap((folder) => ['--overlay-src', folder]), '--overlay', upperOf(loan), work, loan.content]
}

export async function openNamespaces(options: {
  programs: LinuxPrograms
  layersFolder: string
  loans: Loan[]
  network: boolean
}): Promise<Namespaces> {
  const { programs, layersFolder, loans, network } = options
  const child = spawn(
    programs.flock,
    [
      // Two overlays on one layer would corrupt it.
      ...['--no-fork', '--wait', '3', '--conflict-exit-code', String(IN_USE), join(layersFolder, 'lock')],
      ...[programs.bwrap, '--unshare-user', '--unshare-pid', '--unshare-ipc', ...(network ? [] : ['--unshare-net'])],
      ...['--as-pid-1', '--die-with-parent', '--info-fd', '3', '--dev-bind', '/', '/', '--proc', '/proc'],
      ...loans.filter(({ way }) => way === 'overlay').flatMap(overlayArguments),
      ...['--chdir', layersFolder, programs.bash, '--norc', '-c'],
      ...[`${network ? `echo ${READY} >&2;` : BRIDGE} ${HOLD}`, programs.socat],
    ],
    { cwd: '/', env: { PATH: process.env.PATH }, stdio: ['pipe', 'ignore', 'pipe', 'pipe'], detached: true },
  )
  const [input, , log, info] = child.stdio as unknown as [Socket, null, Socket, Socket]
  const exited = new Promise((resolve) => child.on('exit', resolve))
  const ready = new Promise<void>((resolve, reject) => {
    let said = ''
    log.setEncoding('utf8').on('data', (chunk: string) => {
      said += chunk
      if (said.includes(READY)) resolve()
      else if (/socat\[\d+\] E /.test(said)) input.destroy()
    })
    child.on('error', reject)
    child.on('close', (status) => {
      const cause = status === IN_USE ? 'another Stet is running commands in this draft.' : said.trim()
      reject(new UserError(`The sandbox could not start: ${cause}`))
    })
  })
  const [described] = await Promise.all([text(info), ready])
  const { 'child-pid': pid } = JSON.parse(described) as { 'child-pid': number }
  log.removeAllListeners('data').resume()
  for (const handle of [child, input, log]) handle.unref()

  const enter = [
    programs.nsenter,
    '--target',
    String(pid),
    '--preserve-credentials',
    '--user',
    '--mount',
    '--pid',
    '--ipc',
  ]
  return {
    pid,
    enter: (keepsNetwork) => (network || keepsNetwork ? enter : [...enter, '--net']),
    isAlive: () => child.exitCode === null && child.signalCode === null,
    async end() {
      child.ref()
      input.destroy()
      // The kernel waits for every process to be collected, and in a container nothing may collect an orphan.
      await Promise.race([exited, delay(END_MS, undefined, { ref: false })])
      child.kill('SIGKILL')
      await exited
    },
  }
}
