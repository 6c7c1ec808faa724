// A trial takes longer than a command. Each `stet` is a new process, so one that went well stands for a while.
import { readlinkSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isMissing, unless } from '../support/errors'
import { readOptional } from '../support/read-optional'
import { writeIfPossible } from '../support/write-if-possible'
import { findPrograms } from './programs'

const STANDS_MS = 60 * 60_000

const noteOf = (home: string): string => join(home, 'sandbox-tried')

/** Differs for other programs, another user and another container. */
function conditions(): string {
  const programs = Object.values(findPrograms()).map((path) => [path, statSync(path).ctimeMs])
  const namespaces = ['user', 'mnt'].map((kind) => unless(isMissing, () => readlinkSync(`/proc/self/ns/${kind}`)))
  return JSON.stringify([programs, process.geteuid?.(), namespaces])
}

/** Whether overlays have lately worked under these very conditions. A wrong yes fails a command, and frees none. */
export function workedLately(home: string): boolean {
  const age = Date.now() - (statSync(noteOf(home), { throwIfNoEntry: false })?.mtimeMs ?? 0)
  return Math.abs(age) < STANDS_MS && readOptional(noteOf(home))?.toString() === conditions()
}

export const noteTrial = (home: string, hasWorked: boolean): void =>
  writeIfPossible(noteOf(home), hasWorked ? conditions() : '')
