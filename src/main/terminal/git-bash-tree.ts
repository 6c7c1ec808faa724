// Git Bash starts each program through a process that exits at once, so Windows does not know whose child the program
// is, and taskkill misses it. Git Bash's own /proc does know.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { findBash } from './programs'

const PATIENCE_MS = 10_000

/** A Windows program shows no environment there, so it is found by its parent. */
const KILL = `
tree=" $(grep -lzx "STET_RUN=$1" /proc/[0-9]*/environ | cut -d/ -f3 | xargs) "
rows=$(cat /proc/[0-9]*/stat | sed 's/(.*) .//')
while [ "$before" != "$tree" ]; do
  before=$tree
  while read -r pid parent _; do
    [[ $tree != *" $pid "* && $tree == *" $parent "* ]] && tree="$tree$pid "
  done <<< "$rows"
done
kill -s KILL $tree
exit 0`

/** For a command's environment, where all that it starts inherits it. */
export const markOfRun = (id: string): Record<string, string> => ({ STET_RUN: id })

/** Kills every process with that mark, and all that descend from them. */
export async function killMarkedRun(id: string): Promise<void> {
  const options = { windowsHide: true, timeout: PATIENCE_MS }
  await promisify(execFile)(findBash(), ['--norc', '-c', KILL, 'bash', id], options)
}
