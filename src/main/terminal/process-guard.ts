// A process does not end with its parent, and a killed Stet can do nothing. So one bash, the guard,
// is told which sessions are running, and ends them when its input does: with Stet, however Stet ends.
import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'

/** It ends what `endProcessTree` would. A whole group gets a signal at once, so no script goes on to its next line. */
const GUARD = `
leaders=' '
while read -r sign pid; do
  if [ "$sign" = + ]; then leaders="$leaders$pid "; else leaders=\${leaders/ $pid / }; fi
done
[ "$leaders" = ' ' ] && exit

list_processes() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/(.*) .//'; else ps -A -o pid= -o ppid= -o pgid=; fi
}
tree=$leaders groups=$leaders
signal_tree() {
  local rows=$(list_processes) before=
  while [ "$before" != "$tree" ]; do
    before=$tree
    while read -r pid parent group session _; do
      [[ $tree != *" $pid "* && ($tree == *" $parent "* || $leaders == *" \${session:-$group} "*) ]] || continue
      tree="$tree$pid "
      [[ $groups == *" $group "* ]] || groups="$groups$group "
    done < <(printf '%s\\n' "$rows")
  done
  for group in $groups; do kill -s "$1" -- "-$group"; done
}
signal_tree TERM
sleep 1
signal_tree KILL`

const leaders = new Set<number>()
let guard: Socket | undefined

/** A guard that has gone is replaced at the next command. */
function startGuard(): Socket {
  const child = spawn('bash', ['--norc', '-c', GUARD, 'stet-guard'], {
    cwd: '/',
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const input = child.stdin as Socket
  const forget = (): void => {
    if (guard === input) guard = undefined
  }
  child.on('error', forget).on('exit', forget).unref()
  input.on('error', forget).unref()
  for (const leader of leaders) input.write(`+ ${leader}\n`)
  return input
}

/** Sees to it that a session's leader and all that it starts end with Stet. Call the result once it has exited. */
export function endWithStet(leader: number): () => void {
  if (process.platform === 'win32') return () => undefined
  guard ??= startGuard()
  leaders.add(leader)
  guard.write(`+ ${leader}\n`)
  return () => {
    leaders.delete(leader)
    guard?.write(`- ${leader}\n`)
  }
}
