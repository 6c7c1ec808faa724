import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js'
import type { Program } from '../support/program'
import { isOpen, type Area, type Layout } from './layout'

const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/tty', '/dev/fd', '/dev/dtracehelper']

/**
 * macOS ends no process with its parent. A watcher in a group of its own kills the command's group
 * once Stet ($1) or the sandbox's file ($2) has gone, and leaves when that group is empty.
 */
const WATCHER = `set -m
(while kill -0 -- -$$; do { kill -0 "$1" && [ -e "$2" ]; } || kill -KILL -- -$$; sleep 1; done) </dev/null >/dev/null 2>&1 &
set +m`

/** Runs a bash command line in its own place, for no longer than this process and `aliveFile` last. */
export const watchedArguments = (command: string, aliveFile: string): string[] => [
  ...['--norc', '-c', `${WATCHER}\nexec ${command}`],
  ...['bash', String(process.pid), aliveFile],
]

export function wrapInSeatbelt(
  program: Program,
  layout: Layout,
  options: { network: boolean; aliveFile: string },
): Program {
  const pathsOf = (test: (area: Area) => boolean): string[] =>
    layout.filter((area) => area.path !== '/' && test(area)).map(({ path }) => path)
  const covered = pathsOf((area) => !isOpen(area))
  const own = pathsOf(({ isPrivate }) => isPrivate === true)
  const holdsOwn = (path: string): boolean => own.some((folder) => folder.startsWith(`${path}/`))
  const command = wrapCommandWithSandboxMacOS({
    // The library sets a TMPDIR of its own.
    command: `export ${quote([`TMPDIR=${program.env.TMPDIR}`])}; exec ${quote([program.file, ...program.args])}`,
    commandId: 'stet',
    binShell: '/bin/bash',
    needsNetworkRestriction: !options.network,
    allowLocalBinding: true,
    allowUnixSockets: own,
    allowPty: true,
    allowGitConfig: true,
    readConfig: { denyOnly: [], literalDenyOnly: covered, literalAllowWithinDeny: pathsOf(isOpen) },
    writeConfig: {
      allowOnly: DEVICES,
      literalAllowOnly: pathsOf(({ use }) => use === 'write'),
      denyWithinAllow: [],
      literalDenyWithinAllow: covered.filter((path) => !holdsOwn(path)),
    },
  })
  return { ...program, file: '/bin/bash', args: watchedArguments(command, options.aliveFile) }
}
