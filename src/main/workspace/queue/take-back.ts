// Takes back a change that failed half way, in the process that was writing it.
import type { FileState } from '../../history/file-state'
import { UserError } from '../../support/errors'
import type { TrackedProject } from '../tracked-project'
import { progressOf } from './compare'
import { overwrite, perform, removeTemp, stage, type BytesOf } from './write'
import type { PlannedWrite } from './write-plan'

export interface Stuck {
  /** From the state before the change to the one that stays. */
  step: PlannedWrite
  error: unknown
}

/** What takes a step back from the state that it `left`. */
function stepsBack(step: PlannedWrite, left: FileState): PlannedWrite[] {
  const { path, temp, before, method, movedFrom = path } = step
  if (method === 'vacated') return left ? [{ path, temp, before: left, after: null, method: 'replace' }] : []
  if (before?.kind === 'unstored') throw new UserError('history has no copy of it')
  if (method !== 'move') return [{ ...step, before: left, after: before, linksTo: undefined }]
  const refill: PlannedWrite = { path, temp, before: null, after: before, method: 'replace' }
  return left ? [{ path: movedFrom, movedFrom: path, temp, before: null, after: left, method }, refill] : [refill]
}

async function reverse(project: TrackedProject, step: PlannedWrite): Promise<void> {
  const stored: BytesOf = ({ hash }) => project.history.contents.read(hash)
  const progress = await progressOf(project, step)
  if (!('left' in progress) || step.method === 'twin') return
  const { left } = progress
  if (!Buffer.isBuffer(left)) {
    for (const backwards of stepsBack(step, left)) {
      await stage(project, backwards, stored)
      await perform(project, backwards, stored)
    }
  } else if (step.before?.kind === 'file') {
    await overwrite(project, step.path, await stored(step.before), step.before.mode)
  }
}

/** Puts back what the steps changed, but never over someone else's later change. Gives those that it could not. */
export async function takeBack(project: TrackedProject, steps: PlannedWrite[]): Promise<Stuck[]> {
  const stuck: Stuck[] = []
  for (const step of steps.toReversed()) {
    try {
      await reverse(project, step)
    } catch (error) {
      await removeTemp(project, step)
      const progress = await progressOf(project, step)
      const isGone = 'left' in progress && progress.left === null
      if (progress.is !== 'undone') stuck.push({ step: isGone ? { ...step, after: null } : step, error })
    }
  }
  return stuck
}
