// Runs the built command line, as a person would.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

export const STET_BIN = join(import.meta.dirname, '../../bin/stet.js')

export type Environment = Record<string, string | undefined>

/** Nothing of the developer's own key, endpoint or shell setup reaches a test. */
export function environmentFor(home: string, extra: Environment = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC_|STET_|ZDOTDIR$|HTTPS?_PROXY$)/i.test(name),
  )
  const shell = process.platform === 'win32' ? {} : { SHELL: '/bin/bash', HOME: home, LANG: 'C.UTF-8' }
  return { ...Object.fromEntries(inherited), ...shell, STET_HOME: home, ...extra } as Record<string, string>
}

export function spawnStet(args: string[], options: { home: string; cwd?: string; env?: Environment; bin?: string }) {
  const { home, cwd, env, bin = STET_BIN } = options
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: environmentFor(home, env),
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const printed = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (printed.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (printed.stderr += text))
  const ended = once(child, 'close').then(([status]) => ({ status: status as number | null, ...printed }))
  return { child, printed, ended }
}

export const runStet = (...args: Parameters<typeof spawnStet>) => spawnStet(...args).ended

/** Starts a command that serves the web host, and waits for its address. */
export async function serveStet(...args: Parameters<typeof spawnStet>) {
  const { child, printed, ended } = spawnStet(...args)
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', () => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+\/\?token=\S+(?=\n)/.exec(printed.stdout) ?? []
      if (address) resolve(address)
    })
    ended.then(({ status, stderr }) => reject(new Error(`stet ended with ${status}: ${stderr}`)), reject)
  })
  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal)
    return ended
  }
  return { url, child, printed, stop }
}
