import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { codeOf, isMissing } from './errors'

const GRACE_MS = 1000
const POLL_MS = 25
const TASKKILL_NOT_FOUND = 128

interface ProcessRow {
  pid: number
  ppid: number
  session?: number
}

async function readLinuxProcess(name: string): Promise<ProcessRow[]> {
  try {
    const stat = await readFile(`/proc/${name}/stat`, 'latin1')
    // The program's name comes first, in brackets, and may itself hold brackets and spaces.
    const [state, ppid, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return state === 'Z' ? [] : [{ pid: Number(name), ppid: Number(ppid), session: Number(session) }]
  } catch (error) {
    if (isMissing(error) || ['ESRCH', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return []
    throw error
  }
}

/** Linux also tells the session, which finds a job whose parent has already gone. */
async function listProcesses(): Promise<ProcessRow[]> {
  if (process.platform !== 'linux') return (await import('pidtree')).pidtree(-1, { advanced: true })
  const names = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const { default: pLimit } = await import('p-limit')
  return (await pLimit(32).map(names, readLinuxProcess)).flat()
}

/** The living among `known` and the leader's session, with all that descend from them. */
async function findTree(leader: number, known: number[]): Promise<number[]> {
  const rows = await listProcesses()
  const tree = new Set(rows.filter((row) => row.session === leader || known.includes(row.pid)).map((row) => row.pid))
  for (const parent of tree) for (const row of rows) if (row.ppid === parent) tree.add(row.pid)
  return [...tree]
}

/** Whether the process was there to get the signal. Signal 0 only asks. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal)
  } catch (error) {
    // EPERM is a program that runs as someone else, such as one under sudo.
    if (codeOf(error) === 'ESRCH' || codeOf(error) === 'EPERM') return false
    throw error
  }
}

async function endWindowsTree(leader: number): Promise<void> {
  try {
    await promisify(execFile)('taskkill', ['/pid', String(leader), '/t', '/f'], { windowsHide: true })
  } catch (error) {
    if ((error as { code?: unknown }).code !== TASKKILL_NOT_FOUND) throw error
  }
}

/**
 * Asks a session leader and all that it started to end, and kills what is left after a second.
 * A daemon that has left both the session and its parent is out of reach.
 */
export async function endProcessTree(leader: number, signal: 'SIGTERM' | 'SIGHUP' | 'SIGKILL'): Promise<void> {
  if (process.platform === 'win32') return endWindowsTree(leader)
  let living = await findTree(leader, [leader])
  // Twice the same signal means "give up cleaning" to many programs, so the group gets only the kill.
  for (const pid of living) signalProcess(pid, signal)
  for (const deadline = Date.now() + GRACE_MS; living.length > 0 && Date.now() < deadline;) {
    await delay(POLL_MS)
    living = await findTree(leader, living)
  }
  for (const pid of [-leader, ...living]) signalProcess(pid, 'SIGKILL')
}
