// Settles a change that a crash cut short. Days may have passed, so a file is Stet's work only where that is proven.
import { isLeaf, isSameState, type Change, type FileState } from '../../history/file-state'
import type { Origin } from '../../history/timeline'
import { messageOf, type Report } from '../../support/errors'
import { counted } from '../../text/words'
import { lookIn } from '../access'
import { storedFileOf } from '../observe'
import { accessFor, type TrackedProject } from '../tracked-project'
import { progressOf, type Progress } from './compare'
import { openIntents, partOf, removeIntent, type Intent } from './intents'
import { isOwnWrite } from './own-writes'
import { record } from './record'
import { removeTemp, sealFolders } from './write'
import type { PlannedWrite } from './write-plan'
import type { Writer } from './writer'

interface RecoveryOptions {
  project: TrackedProject
  writer: Writer
  inferOrigin: () => Origin
  /** Tells the person what was done. */
  tell: (message: string) => void
  report: Report
}

type Found = { step: PlannedWrite } & Progress

/** What Stet had written, and the paths that another has written since. */
interface Findings {
  written: PlannedWrite[]
  othersPaths: string[]
}

const isAllWritten = (found: Found[]): boolean =>
  found.some(({ is }) => is === 'done' || is === 'either') && !found.some(({ is }) => is === 'undone' || is === 'torn')

/** Bytes that are neither the old nor the new are stored too, so that recovery loses nothing even when it errs. */
async function stateLeft(project: TrackedProject, path: string, left: FileState | Buffer): Promise<FileState> {
  if (!Buffer.isBuffer(left)) return left
  const packed = await project.history.contents.pack(left)
  project.history.contents.save(packed)
  const stats = lookIn(project, path)
  return stats ? storedFileOf(stats, packed.hash, left.length) : null
}

async function findingsOf(project: TrackedProject, found: Found[]): Promise<Findings> {
  const findings: Findings = { written: [], othersPaths: [] }
  const vacated = new Set<string | undefined>()
  let isPastLastStep = false
  for (const each of found) {
    const { step } = each
    if (each.is === 'undone') isPastLastStep = true
    if (each.is === 'overtaken') findings.othersPaths.push(step.path)
    if (each.is !== 'done' && each.is !== 'torn') continue

    const left = await stateLeft(project, step.path, each.left)
    // A folder or an absence bears no mark of who made it, but steps run in order.
    const isOwn = isLeaf(left)
      ? step.method === 'move' || isOwnWrite(project, step)
      : !isPastLastStep || vacated.has(step.path)
    if (isOwn) findings.written.push({ ...step, after: left })
    else findings.othersPaths.push(step.path)
    if (each.is === 'torn') isPastLastStep = true
    else if (step.method === 'move') vacated.add(step.movedFrom)
  }
  return findings
}

/** Undefined when a file is gone of which history has no copy. */
function inverseOf(written: PlannedWrite[]): Change[] | undefined {
  const newNames = new Map(
    written.flatMap(({ path, after, movedFrom }) => (after?.kind === 'unstored' ? [[movedFrom, path]] : [])),
  )
  if (written.some(({ path, before }) => before?.kind === 'unstored' && !newNames.has(path))) return undefined
  return written
    .filter(({ before, after }) => !isSameState(before, after))
    .map(({ path, before, after, ignored }) => {
      return { path, before: after, after: before, ignored, movedFrom: newNames.get(path) }
    })
}

function othersWork([first, ...more]: string[]): string {
  return `${first}${more.length > 0 ? ` and ${counted(more.length, 'other path')}` : ''} changed since`
}

/** Gives a job that settles every open intent. It needs the queue's lock. */
export function createRecovery(options: RecoveryOptions): () => Promise<void> {
  const { writer, inferOrigin, tell, report } = options
  const { db } = options.project.history

  async function settlePart(project: TrackedProject, intent: Intent, findings: Findings): Promise<string> {
    const { written, othersPaths } = findings
    sealFolders(project, written, 'after')
    sealFolders(project, intent.steps, 'before')
    if (written.length === 0) {
      removeIntent(db, intent)
      return 'None of it is in the project, and Stet changed no file.'
    }

    const id = record(project, partOf(intent), written, inferOrigin)
    const part = `The part that was written, ${written.length} of ${counted(intent.steps.length, 'path')}, is #${id}.`
    const staying = (reason: string): string =>
      `${part} Stet left the files as they are, because ${reason}. To take that part back: stet undo ${id}`
    if (othersPaths.length > 0) return staying(othersWork(othersPaths))
    const changes = inverseOf(written)
    if (!changes) return staying('it had removed a file of which history has no copy')

    const origin: Origin = { author: 'rewind', label: `Undo #${id} after a crash`, reversal: { undid: [id] } }
    return writer.write({ changes, origin, pins: false, fresh: [] }).then(
      (undoId) => `${part} Stet took it back, as #${undoId}.`,
      (error: unknown) => `${part} Stet could not take it back. ${messageOf(error)}`,
    )
  }

  /** Gives what was done, in words. */
  async function settle(intent: Intent): Promise<string> {
    const project = accessFor(options.project, intent.origin)
    let hadTemps = false
    for (const step of intent.steps) if (await removeTemp(project, step)) hadTemps = true
    const found: Found[] = []
    for (const step of intent.started ? intent.steps : []) found.push({ step, ...(await progressOf(project, step)) })
    if (hadTemps || !isAllWritten(found)) return settlePart(project, intent, await findingsOf(project, found))

    const done = found.flatMap(({ step, is }) => (is === 'overtaken' ? [] : [step]))
    sealFolders(project, done, 'after')
    return `All of it had been written, and is now on the timeline as #${record(project, intent, done, inferOrigin)}.`
  }

  return async () => {
    for (const intent of openIntents(db)) {
      try {
        tell(`Stet ended in the middle of "${intent.origin.label}". ${await settle(intent)}`)
      } catch (error) {
        // A file that cannot be settled must not keep the project from opening. The next sweep records it as it is.
        removeIntent(db, intent)
        report('settle a change that was cut short', error)
      }
    }
  }
}
