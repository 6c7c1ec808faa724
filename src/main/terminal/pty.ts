import { closeSync, constants, openSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { IPty } from 'node-pty'
import type { TerminalSize } from '../../shared/terminal'
import { UserError } from '../support/errors'
import { onDisk } from '../support/on-disk'
import { endProcessTree, signalProcess } from '../support/process-tree'
import { launchPlainly } from '../support/program'
import { endWithStet } from './process-guard'
import type { Launch } from './shell-launch'

const EXIT_POLL_MS = 40

export interface Pty {
  write(data: string | Buffer): void
  resize(size: TerminalSize): void
  /** While it is paused, a program that prints is made to wait. */
  setPaused(paused: boolean): void
  /** Whether another program has taken the terminal from the one that was started. Never so on Windows. */
  hasForegroundJob(): boolean
  onData(listener: (data: string) => void): void
  /** The exit status, after the last output. */
  readonly exited: Promise<number>
  /** Ends every process in it. */
  end(): Promise<void>
}

/** Installing Stet gives node-pty's macOS helper its run bit, unless npm was told to run no scripts. */
function assertHelperRuns(): void {
  const manifest = createRequire(import.meta.url).resolve('node-pty/package.json')
  const helper = onDisk(join(manifest, '../prebuilds', `darwin-${process.arch}`, 'spawn-helper'))
  // A build from source has its own helper, and no prebuilt one.
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (stats && (stats.mode & 0o111) === 0) {
    throw new UserError(`No terminal can start, since its helper may not be run. Run: sudo chmod +x "${helper}"`)
  }
}

/**
 * When the program's side of a pty closes on Linux, Node takes the next short read for the end and drops the rest.
 * While that side is held open, node-pty reads on for a moment after the exit instead.
 */
function keepLastOutput(pty: IPty): void {
  const { ptsName } = pty as IPty & { ptsName: string }
  const held = openSync(ptsName, constants.O_RDONLY | constants.O_NOCTTY)
  pty.onExit(() => closeSync(held))
}

function wrap(pty: IPty, names: string[]): Pty {
  let hasExited = false
  let whilePaused: NodeJS.Timeout | undefined
  let ending: Promise<void> | undefined

  function resume(): void {
    clearInterval(whilePaused)
    whilePaused = undefined
    pty.resume()
  }

  return {
    write(data) {
      if (!hasExited) pty.write(data)
    },
    resize({ cols, rows }) {
      if (!hasExited && signalProcess(pty.pid, 0)) pty.resize(cols, rows)
    },
    setPaused(paused) {
      if (hasExited || paused === (whilePaused !== undefined)) return
      if (!paused) return resume()
      pty.pause()
      // Soon after the program exits, node-pty drops whatever has not been read.
      whilePaused = setInterval(() => signalProcess(pty.pid, 0) || pty.resume(), EXIT_POLL_MS)
    },
    hasForegroundJob: () => !hasExited && process.platform !== 'win32' && !names.includes(pty.process),
    onData: (listener) => void pty.onData(listener),
    exited: new Promise((resolve) =>
      pty.onExit(({ exitCode, signal }) => {
        hasExited = true
        clearInterval(whilePaused)
        resolve(signal ? 128 + signal : exitCode)
      }),
    ),
    end() {
      // Windows frees the console only through node-pty, which ends the processes attached to it.
      ending ??= process.platform === 'win32' ? Promise.resolve(pty.kill()) : endProcessTree(pty.pid, 'SIGHUP')
      return ending
    },
  }
}

export async function openPty(wanted: Launch, cwd: string, size: TerminalSize): Promise<Pty> {
  const { title, file, args, env, ownEnv, opened, launch = launchPlainly } = wanted
  const { spawn } = await import('node-pty')
  if (process.platform === 'darwin') assertHelperRuns()
  const program = await launch({ file, args, cwd, env, ownEnv, opened })
  const pty = spawn(program.file, program.args, { name: 'xterm-256color', cwd: program.cwd, env: program.env, ...size })
  pty.onExit(endWithStet(pty.pid))
  if (process.platform === 'linux') keepLastOutput(pty)
  return wrap(pty, [file, title])
}
