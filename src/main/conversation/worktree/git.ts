import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { codeOf, UserError } from '../../support/errors'

/** These would point git at another repository, as they do inside a git hook. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/
/** No program that the repository's configuration names is run. */
const QUIET = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false', '-c', 'gc.auto=0']

/** Gives what git printed. Throws UserError with git's own words when it fails. */
export function git(cwd: string, args: string[]): Promise<Buffer> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)))
  const options = { cwd, env, encoding: 'buffer', maxBuffer: Infinity, windowsHide: true } as const
  return new Promise((resolve, reject) => {
    execFile('git', [...QUIET, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      reject(
        new UserError(codeOf(error) === 'ENOENT' ? 'git is not installed.' : stderr.toString().trim() || 'git failed.'),
      )
    })
  })
}

export const gitLine = async (cwd: string, args: string[]): Promise<string> =>
  (await git(cwd, args)).toString().replace(/\r?\n$/, '')

/** For a command run with `-z`. */
export const gitFields = async (cwd: string, args: string[]): Promise<string[]> =>
  (await git(cwd, args)).toString().split('\0').slice(0, -1)
