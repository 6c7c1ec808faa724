import { existsSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { UserError } from '../support/errors'

/** On Windows the `bash` on PATH may be WSL's, which has its own files and programs. */
function findGitBash(): string | undefined {
  const git = which.sync('git', { nothrow: true })
  if (!git) return undefined
  return ['../../bin/bash.exe', '../../../bin/bash.exe'].map((path) => join(git, path)).find(existsSync)
}

/** Commands and hooks run in bash on every system, since rules are parsed as bash. */
export function findBash(): string {
  const isWindows = process.platform === 'win32'
  const bash = isWindows ? findGitBash() : which.sync('bash', { nothrow: true })
  if (bash) return bash
  throw new UserError(`Commands need bash, which was not found. Install ${isWindows ? 'Git for Windows' : 'it'}.`)
}

/** Stet's environment, without what is Stet's alone. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const env = { ...process.env }
  for (const name of ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS', 'ELECTRON_RUN_AS_NODE'])
    delete env[name]
  return env
}

/** Names the conversation to a command of its agent's, so that a `stet undo` among them does not stop itself. */
export const CONVERSATION_VARIABLE = 'STET_CONVERSATION'

/** Keeps programs from waiting for a person who is not there. */
export const UNATTENDED_ENVIRONMENT = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  AWS_PAGER: '',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
} as const

/** As bash would take it. */
export const commandLineOf = (words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ')
