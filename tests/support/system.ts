// What the tests need to know of the system that they run on.
import { availableParallelism } from 'node:os'
import { execFileSync } from 'node:child_process'
import { delimiter, dirname } from 'node:path'
import { relayCommand } from '../../src/main/terminal/command-relay'
import { findBash } from '../../src/main/terminal/programs'

export const isWindows = process.platform === 'win32'
export const isLinux = process.platform === 'linux'
export const hasOneCore = availableParallelism() < 2

/** Makes `sh` and `bash` Git's, has their `ln -s` make a link and not a copy, and keeps git from writing CRLF. */
export function prepareWindows() {
  if (!isWindows) return
  process.env.PATH = [dirname(findBash()), process.env.PATH].join(delimiter)
  process.env.MSYS = 'winsymlinks:nativestrict'
  process.env.GIT_CONFIG_NOSYSTEM = '1'
}

/** Runs a POSIX script up to its first failure, and gives what it printed. */
export function sh(cwd: string, script: string) {
  const { env, receive } = relayCommand(script)
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' } as const
  return execFileSync('sh', ['-ec', `${receive} eval "$1"`], options)
}

/** Git Bash makes no link to what is not there. */
export const danglingLink = (target: string, path: string) =>
  isWindows ? `node -e "fs.symlinkSync('${target}', '${path}')"` : `ln -s ${target} ${path}`

/** Windows has no signals: a process that was killed has ended with status 1, and said nothing. */
export const wasKilled = (ended: { status?: unknown; stdout: string; stderr: string }) =>
  isWindows ? ended.status === 1 && ended.stdout + ended.stderr === '' : ended.status === null
