import pLimit from 'p-limit'
import type { Packed } from '../../history/contents'
import type { Change, FileState } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import type { Origin } from '../../history/timeline'
import { messageOf, UserError, type Report } from '../../support/errors'
import { writeFailure } from '../errors'
import { readHead } from '../git-head'
import { secureReplaced } from '../stored-copies'
import type { TrackedProject } from '../tracked-project'
import { progressOf, type Progress } from './compare'
import { addIntent, markStarted, openIntents, removeIntent, type Intent } from './intents'
import { record } from './record'
import { planWrites, type PlannedWrite } from './write-plan'
import { overwrite, perform, removeTemp, sealFolders, stage, unsealFolders, type BytesOf } from './write'

export interface Writing {
  changes: Change[]
  origin: Origin
  pins: boolean
  /** The contents that history does not hold yet, saved together with the intent. */
  fresh: { packed: Packed; bytes?: Buffer }[]
}

/** Both need the queue's lock. */
export interface Writer {
  /** Changes every path or none, and gives the new entry's id. */
  write(writing: Writing): Promise<number>
  /** Settles what a crash cut short: a change that was complete gets its entry, and any other is taken back. */
  recover(): Promise<void>
}

/** Flushes that overlap share the disk's work. */
const STAGED_AT_ONCE = 64

export function createWriter(project: TrackedProject, inferOrigin: () => Origin, report: Report): Writer {
  const { db, contents } = project.history
  const stored: BytesOf = ({ hash }) => contents.read(hash)

  async function write({ changes, origin, pins, fresh }: Writing): Promise<number> {
    await secureReplaced(project, changes, new Set(fresh.map(({ packed }) => packed.hash)))
    const steps = await planWrites(project, changes)
    const head = await readHead(project.root)
    const planned = { origin: { ...origin, head }, steps, pins, started: steps.length === 1 }
    const intent = db.transaction(() => {
      for (const { packed } of fresh) contents.save(packed)
      return addIntent(db, planned)
    })
    const inMemory = new Map(fresh.map(({ packed, bytes }) => [packed.hash, bytes]))
    const bytesOf: BytesOf = async (file) => inMemory.get(file.hash) ?? stored(file)

    const touched: PlannedWrite[] = []
    try {
      unsealFolders(project, steps)
      const limit = pLimit(STAGED_AT_ONCE)
      const staging = steps.map((step) => limit(() => naming(step, stage(project, step, bytesOf))))
      await allEnded([...staging, ...(intent.started ? [db.flush()] : [])])
      if (!intent.started) {
        markStarted(db, intent)
        await db.flush()
      }

      const yieldIfDue = createYielder()
      for (const step of steps) {
        const touch = (): void => void touched.push(step)
        await naming(step, perform(project, step, bytesOf, touch))
        await yieldIfDue()
      }
      sealFolders(project, steps, 'after')
      const id = record(project, intent, steps, inferOrigin)
      await yieldIfDue()
      return id
    } catch (error) {
      for (const step of steps) removeTemp(project, step)
      await takeBack(intent, touched)
      throw error
    }
  }

  /** Puts back what the steps changed, but never over someone else's later change. */
  async function takeBack(intent: Intent, steps: PlannedWrite[]): Promise<void> {
    const stuck: { step: PlannedWrite; error: unknown }[] = []
    for (const step of steps.toReversed()) {
      try {
        await reverse(step, await progressOf(project, step))
      } catch (error) {
        removeTemp(project, step)
        if ((await progressOf(project, step)).is !== 'undone') stuck.push({ step, error })
      }
    }
    sealFolders(project, intent.steps, 'before')
    const [first] = stuck
    if (!first) return removeIntent(db, intent)

    const left = stuck.map(({ step }) => step)
    const id = record(
      project,
      { ...intent, origin: { ...intent.origin, reversal: undefined, tag: undefined } },
      left,
      inferOrigin,
    )
    const names = left.map(({ path }) => path).join(', ')
    throw new UserError(
      `A change stopped half way, and ${names} could not be put back (${messageOf(first.error)}). Once that is mended, rewind to before #${id}.`,
    )
  }

  async function reverse(step: PlannedWrite, progress: Progress): Promise<void> {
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

  async function settle(intent: Intent): Promise<void> {
    const hadTemps = intent.steps.filter((step) => removeTemp(project, step)).length > 0
    if (!intent.started) return takeBack(intent, [])

    const progress: Progress['is'][] = []
    for (const step of intent.steps) progress.push((await progressOf(project, step)).is)
    const done = intent.steps.filter((_, index) => progress[index] === 'done')
    const firstUndone = progress.findIndex((is, index) => is === 'undone' && intent.steps[index]?.method !== 'twin')
    if (firstUndone < 0 && !hadTemps && !progress.includes('torn') && done.length > 0) {
      record(project, intent, done, inferOrigin)
    } else {
      // Steps run in order, so whatever looks done after one that is not was someone else's doing.
      await takeBack(intent, firstUndone < 0 ? intent.steps : intent.steps.slice(0, firstUndone))
    }
  }

  return {
    write,
    async recover() {
      for (const intent of openIntents(db)) {
        // A file that cannot be settled must not keep the project from opening. The next sweep records it as it is.
        await settle(intent).catch((error: unknown) => {
          removeIntent(db, intent)
          report('settle a change that was cut short', error)
        })
      }
    },
  }
}

/** What takes a step back from the state that it `left`. */
function stepsBack(step: PlannedWrite, left: FileState): PlannedWrite[] {
  const { path, temp, before, method, movedFrom = path } = step
  if (method === 'vacated') return left ? [{ path, temp, before: left, after: null, method: 'replace' }] : []
  if (before?.kind === 'unstored') throw new UserError('history has no copy of it')
  if (method !== 'move') return [{ ...step, before: left, after: before }]
  const refill: PlannedWrite = { path, temp, before: null, after: before, method: 'replace' }
  return left ? [{ path: movedFrom, movedFrom: path, temp, before: null, after: left, method }, refill] : [refill]
}

/** Fails only once all have ended, for only then can their temporary files be removed. */
async function allEnded(jobs: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(jobs)) if (result.status === 'rejected') throw result.reason
}

const naming = (step: PlannedWrite, work: Promise<void>): Promise<void> =>
  work.catch((error: unknown) => Promise.reject(writeFailure(step.path, error)))
