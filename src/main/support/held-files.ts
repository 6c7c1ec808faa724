// On Windows a virus scanner or an indexer opens each new file for a moment, and nobody can rename or remove it
// meanwhile. graceful-fs waits for that too, but only in a rename to a free name.
import { renameSync, rmSync, type PathLike, type RmOptions } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { codeOf } from './errors'

/** About three seconds in all. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600]

/** Windows gives a held file the codes of a missing permission too. Elsewhere, a file on its shares gives EBUSY. */
const HELD_CODES = process.platform === 'win32' ? ['EBUSY', 'EPERM', 'EACCES'] : ['EBUSY']

export const isHeld = (error: unknown): boolean => HELD_CODES.includes(codeOf(error) ?? '')

/** Starts `work` at once, and again from its beginning while a file is held. */
export async function whenReleased<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  for (const pause of PAUSES_MS) {
    try {
      return await work()
    } catch (error) {
      if (!isHeld(error)) throw error
    }
    await delay(pause)
  }
  return work()
}

function whenReleasedSync(work: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      return work()
    } catch (error) {
      if (!isHeld(error)) throw error
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
  }
  work()
}

/** For Stet's own files. A project's file has to be compared again before each try. */
export const renameOwn = (from: PathLike, to: PathLike): void => whenReleasedSync(() => renameSync(from, to))

/** For Stet's own files. Nothing need be there. */
export const removeOwn = (path: PathLike, options?: Pick<RmOptions, 'recursive'>): void =>
  whenReleasedSync(() => rmSync(path, { ...options, force: true }))
