import pLimit from 'p-limit'
import type { Packed } from '../../history/contents'
import type { Change } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import type { Origin } from '../../history/timeline'
import { allEnded } from '../../support/all-ended'
import { messageOf, UserError } from '../../support/errors'
import { holdingSignals } from '../../support/signals'
import { withThread } from '../../support/threads'
import { isOutOfRoom, writeFailure } from '../errors'
import { readHead } from '../git-head'
import { SMALL_BYTES } from '../observe'
import { secureReplaced } from '../stored-copies'
import { accessFor, type TrackedProject } from '../tracked-project'
import { addIntent, markStarted, partOf, removeIntent, type Intent } from './intents'
import { record } from './record'
import recordWorker from './record-worker?modulePath'
import type { RecordJobs } from './record-worker'
import { takeBack } from './take-back'
import { fitsInTurn, sizeOf } from './write-order'
import { planWrites, type PlannedWrite } from './write-plan'
import { perform, removeTemp, sealFolders, stage, unsealFolders, type BytesOf } from './write'

export interface Writing {
  changes: Change[]
  origin: Origin
  pins: boolean
  /** The contents that history does not hold yet, saved together with the intent. */
  fresh: { packed: Packed; bytes?: Buffer }[]
}

export interface Writer {
  /** Changes every path or none, and gives the new entry's id. Needs the queue's lock. */
  write(writing: Writing): Promise<number>
}

/** Flushes that overlap share the disk's work. */
const STAGED_AT_ONCE = 64
/** A file is in memory whole while it is staged. */
const LARGE_STAGED_AT_ONCE = 2
/** An entry is one transaction, which for more paths than this would stall the main thread. */
const MOST_RECORDED_INLINE = 1000

/** Fails only once all have ended, for only then can their temporary files be removed. */
async function stageAll(
  project: TrackedProject,
  steps: PlannedWrite[],
  bytesOf: BytesOf,
  asked: AbortSignal,
): Promise<void> {
  const [small, large] = [pLimit(STAGED_AT_ONCE), pLimit(LARGE_STAGED_AT_ONCE)]
  const failures: UserError[] = []
  async function stageOne(step: PlannedWrite): Promise<void> {
    if (failures.length > 0 || asked.aborted) return
    try {
      step.identity = await stage(project, step, bytesOf)
    } catch (error) {
      failures.push(writeFailure(step.path, error))
    }
  }
  await Promise.all(steps.map((step) => (sizeOf(step.after) > SMALL_BYTES ? large : small)(stageOne, step)))
  if (asked.aborted) throw new UserError('Stopped. Nothing was changed.')
  if (failures[0]) throw failures[0]
}

export function createWriter(tracked: TrackedProject, databaseFile: string, inferOrigin: () => Origin): Writer {
  const { db, contents } = tracked.history

  async function recordWhole(project: TrackedProject, intent: Intent): Promise<number> {
    if (intent.steps.length <= MOST_RECORDED_INLINE) return record(project, intent, intent.steps, inferOrigin)
    try {
      return await withThread<RecordJobs, number>(recordWorker, (thread) =>
        thread.run('record', { root: project.root, databaseFile }, intent.id, inferOrigin()),
      )
    } catch (error) {
      throw new UserError(`Stet could not record the change. ${messageOf(error)}`, { cause: error })
    }
  }

  async function writeOnce(writing: Writing, needsRoom: boolean, asked: AbortSignal): Promise<number> {
    const { changes, origin, pins, fresh } = writing
    const project = accessFor(tracked, origin)
    await secureReplaced(project, changes, new Set(fresh.map(({ packed }) => packed.hash)))
    const steps = await planWrites(project, changes, { needsRoom, followsLinks: pins })
    const head = await readHead(project.root)
    const planned = { origin: { ...origin, head }, steps, pins, started: steps.length === 1 }
    const intent = db.transaction(() => {
      contents.saveAll(fresh.map(({ packed }) => packed))
      return addIntent(db, planned)
    })
    const inMemory = new Map(fresh.map(({ packed, bytes }) => [packed.hash, bytes]))
    const bytesOf: BytesOf = async ({ hash }) => inMemory.get(hash) ?? contents.read(hash)

    const touched = new Set<PlannedWrite>()
    try {
      unsealFolders(project, steps)
      await allEnded([stageAll(project, steps, bytesOf, asked), ...(intent.started ? [db.flush()] : [])])
      if (!intent.started) {
        markStarted(db, intent)
        await db.flush()
      }

      const yieldIfDue = createYielder()
      for (const step of steps) {
        await perform(project, step, bytesOf, () => touched.add(step)).catch((error: unknown) =>
          Promise.reject(writeFailure(step.path, error)),
        )
        await yieldIfDue()
      }
      sealFolders(project, steps, 'after')
      const id = await recordWhole(project, intent)
      await yieldIfDue()
      return id
    } catch (error) {
      await giveUp(project, intent, [...touched], error)
      throw error
    }
  }

  async function giveUp(project: TrackedProject, intent: Intent, done: PlannedWrite[], cause: unknown): Promise<void> {
    for (const step of intent.steps) await removeTemp(project, step)
    const stuck = await takeBack(project, done)
    sealFolders(project, intent.steps, 'before')
    const [first] = stuck
    if (!first) return removeIntent(db, intent)

    const left = stuck.map(({ step }) => step)
    const id = record(project, partOf(intent), left, inferOrigin)
    const names = left.map(({ path }) => path).join(', ')
    throw new UserError(
      `A change stopped half way, and ${names} could not be put back (${messageOf(first.error)}). Once that is mended, rewind to before #${id}.`,
      { cause },
    )
  }

  return {
    write: (writing) =>
      holdingSignals(async (asked) => {
        try {
          return await writeOnce(writing, false, asked)
        } catch (error) {
          // Going back may be the way to get the room, so it is worth a write that cannot replace a file in one step.
          const isGoingBack = writing.origin.author === 'rewind'
          if (!isGoingBack || !isOutOfRoom(error) || !fitsInTurn(tracked.root, writing.changes)) throw error
          return writeOnce(writing, true, asked)
        }
      }),
  }
}
