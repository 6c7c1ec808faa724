// After a crash, tells a file that Stet wrote from one that someone else wrote since with the same bytes.
import type { Stats } from 'node:fs'
import type { History } from '../../history/history'
import { lookIn } from '../access'
import type { TrackedProject } from '../tracked-project'
import type { PlannedWrite } from './write-plan'

/** Survives a rename, but not a write. */
export const identityOf = ({ ino, mtimeMs }: Stats): string => `${ino} ${mtimeMs}`

/** For a file that is not staged beforehand: Stet is writing it up to that time at most. */
export const noteWritingUntil = (history: History, timeMs: number): void =>
  history.setFact('writing until', String(timeMs))

export function isOwnWrite(project: TrackedProject, { path, identity }: PlannedWrite): boolean {
  const stats = lookIn(project, path)
  if (!stats) return false
  return identity ? identityOf(stats) === identity : stats.ctimeMs <= Number(project.history.fact('writing until'))
}
