import { once } from 'node:events'
import { constants } from 'node:os'
import spawn from 'cross-spawn'
import type { Launcher, Program } from '../support/program'
import { signalProcess } from '../support/process-tree'

const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGWINCH'] as const

/** The program gets a terminal of its own, since on the caller's it could type the caller's next command. */
async function runOnTerminal(program: Program, launch: Launcher): Promise<number> {
  const { stdin, stdout } = process
  const { openPty } = await import('./pty')
  const size = (): { cols: number; rows: number } => ({ cols: stdout.columns || 80, rows: stdout.rows || 24 })
  const pty = await openPty({ ...program, title: program.file, launch }, program.cwd, size())
  const resize = (): void => pty.resize(size())
  const end = (): void => void pty.end()
  pty.onData((data) => stdout.write(data))
  stdout.on('resize', resize)
  stdin.setRawMode(true).on('data', pty.write)
  process.on('SIGTERM', end).on('SIGHUP', end)
  try {
    return await pty.exited
  } finally {
    process.off('SIGTERM', end).off('SIGHUP', end)
    stdout.off('resize', resize)
    stdin.off('data', pty.write).setRawMode(false).pause()
  }
}

async function runOnStreams(program: Program, launch: Launcher): Promise<number> {
  const { file, args, cwd, env } = await launch(program)
  // Windows has no sessions, and sends Ctrl-C to every process on the console.
  const hasSession = process.platform !== 'win32'
  const child = spawn(file, args, { cwd, env, stdio: 'inherit', detached: hasSession })
  const passOn = (signal: NodeJS.Signals): void => void (hasSession && child.pid && signalProcess(-child.pid, signal))
  for (const signal of PASSED_ON) process.on(signal, passOn)
  try {
    const [status, killer] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
    return status ?? 128 + constants.signals[killer]
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn)
  }
}

/** Runs a program on this process's own terminal or standard streams, and gives its exit status. */
export function runAttached(program: Program, launch: Launcher): Promise<number> {
  const isOnTerminal = process.stdin.isTTY && process.stdout.isTTY
  return (isOnTerminal ? runOnTerminal : runOnStreams)(program, launch)
}
