import { userInfo } from 'node:os'
import { basename, join } from 'node:path'
import which from 'which'
import { UserError } from '../support/errors'
import type { Launcher, Opening } from '../support/program'
import { relayCommand, RUN_RELAYED } from './command-relay'
import { childEnvironment, findBash, UNATTENDED_ENVIRONMENT } from './programs'

export interface Launch {
  title: string
  file: string
  args: string[]
  env: NodeJS.ProcessEnv
  ownEnv?: Record<string, string>
  opened?: Opening
  /** Starts it somewhere else, such as in a sandbox. */
  launch?: Launcher
  /** It is given the script that marks prompts and commands. */
  isIntegrated?: boolean
}

function terminalEnvironment(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...childEnvironment(), COLORTERM: 'truecolor', TERM_PROGRAM: 'Stet' }
  // These describe the terminal that Stet was started from.
  for (const name of ['TMUX', 'TMUX_PANE', 'STY', 'COLUMNS', 'LINES', 'TERM_PROGRAM_VERSION']) delete env[name]
  // With no locale, as under a dock, shells garble whatever is not ASCII.
  if (!env.LANG && !env.LC_ALL) env.LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'
  return env
}

function loginShell(): string {
  if (process.platform === 'win32') return which.sync('pwsh', { nothrow: true }) ?? 'powershell'
  return process.env.SHELL || userInfo().shell || '/bin/sh'
}

/** How to start the person's shell. Bash and zsh load their usual files and then Stet's marks, signed with `nonce`. */
export function shellLaunch(options: { shell?: string; resources: string; nonce: string }): Launch {
  const { shell = loginShell(), resources, nonce } = options
  const file = which.sync(shell, { nothrow: true })
  if (!file) throw new UserError(`The shell "${shell}" was not found. Name another in the setting "shell".`)
  const title = basename(file).replace(/\.exe$/i, '')
  const env = terminalEnvironment()
  // Terminals on macOS start login shells, and profiles there count on it.
  const login = process.platform === 'darwin' ? ['-l'] : []

  switch (title) {
    case 'bash':
      return {
        title,
        file,
        args: ['--init-file', join(resources, 'shell', 'integration.bash')],
        env: { ...env, STET_NONCE: nonce, STET_LOGIN: login.join() },
        isIntegrated: true,
      }
    case 'zsh':
      return {
        title,
        file,
        args: login,
        env: { ...env, STET_NONCE: nonce, STET_ZDOTDIR: env.ZDOTDIR ?? '', ZDOTDIR: join(resources, 'shell', 'zsh') },
        isIntegrated: true,
      }
    default:
      return { title, file, args: login, env }
  }
}

/** A second bash repeats on the screen whatever the first said as it started, so only Windows relays the command. */
export function backgroundLaunch(command: string, platform = process.platform): Launch {
  const launch = { title: command, file: findBash(), env: { ...terminalEnvironment(), ...UNATTENDED_ENVIRONMENT } }
  if (platform !== 'win32') return { ...launch, args: ['--norc', '-c', command, 'bash'] }
  const { env, receive } = relayCommand(command)
  return { ...launch, args: ['--norc', '-c', `${receive} exec ${RUN_RELAYED}`, 'bash'], ownEnv: env }
}
