import { spawnSync } from 'node:child_process'
import { signalProcess } from '../../src/main/support/process-tree'
import { isWindows } from './system'

/** A zombie counts as ended: in a container nothing may be there to collect it. */
export function isRunning(pid: number | string) {
  if (isWindows) return signalProcess(Number(pid), 0)
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim()
  return state !== '' && !state.startsWith('Z')
}

/** The numbers printed as `pid=123`. */
export const pidsIn = (text: string) => [...text.matchAll(/pid=(\d+)/g)].map((match) => Number(match[1]))
