import type { RestorePreview } from '../../../shared/timeline'
import { isLeaf, signatureOf, type Change } from '../../history/file-state'
import { listFiles } from '../../history/listing'
import { UserError } from '../../support/errors'
import { hashSync } from '../../support/hash'
import { createYielder } from '../../support/yielding'
import type { Differ } from '../../text/diff/differ'
import { readHead } from '../git-head'
import type { Queue } from '../queue/queue'
import type { Writer } from '../queue/writer'
import type { TrackedProject } from '../tracked-project'
import { namesOf, originOf } from './origin'
import { planOf, type Plan } from './plan'
import { entriesOf, type Restoring } from './recorded'
import { restoreChangesOf, type RestoreChange } from './restore-changes'

export interface RestoreOptions {
  /** From the preview. Refuses when a chosen file has changed since. */
  token?: string
  label?: string
  /** Refuses rather than leave a file alone. */
  isWholeOrNothing?: boolean
}

/** Rewind and undo. The caller sweeps first, so that the present is on the timeline. */
export interface Restorer {
  preview(request: Restoring): Promise<RestorePreview>
  /** Gives the new entry's id, or null when nothing had to change. */
  restore(request: Restoring, options: RestoreOptions): Promise<number | null>
}

interface RestorerOptions {
  project: TrackedProject
  differ: Differ
  queue: Queue
  writer: Writer
}

const PREVIEWS_KEPT = 20

const signature = ({ path, before, after }: Change): string => `${path}\0${signatureOf(before)}\0${signatureOf(after)}`
const isAboutAFile = ({ before, after }: Change): boolean => isLeaf(before) || isLeaf(after)

export function createRestorer({ project, differ, queue, writer }: RestorerOptions): Restorer {
  /** What each recent preview showed, by token. Only the files that are then chosen must still be that way. */
  const shown = new Map<string, Set<string>>()

  function remember(offered: RestoreChange[]): string {
    const signatures = offered.map(signature)
    const token = hashSync(signatures.join('\0'))
    shown.delete(token)
    shown.set(token, new Set(signatures))
    for (const old of [...shown.keys()].slice(0, -PREVIEWS_KEPT)) shown.delete(old)
    return token
  }

  async function headWarnings(request: Restoring): Promise<string[]> {
    const [first = 0] = entriesOf(project.history.timeline, request)
    const [then, now] = [project.history.timeline.headBefore(first), await readHead(project.root)]
    if (!then || then === now) return []
    return [`Git's HEAD has moved since then, from ${then} to ${now || 'nowhere'}. Only files are put back, not git.`]
  }

  async function preview(request: Restoring): Promise<RestorePreview> {
    const yieldIfDue = createYielder()
    const candidates = await restoreChangesOf(project, differ, request)
    await yieldIfDue()
    const { changes, conflicts, leftAlone } = await planOf(project, candidates, request)
    await yieldIfDue()
    const byPath = new Map(candidates.map((change) => [change.path, change]))
    const renamed = new Map(changes.map(({ path, movedFrom }) => [path, movedFrom]))
    const files = listFiles(changes).map((file) => {
      const { authors = [], ambiguous = false } = byPath.get(file.path) ?? {}
      return { ...file, movedFrom: renamed.get(file.path), authors, ambiguous }
    })
    await yieldIfDue()
    const offered = [...files, ...leftAlone.filter(({ selectable }) => selectable)]
    const token = remember(offered.flatMap(({ path }) => byPath.get(path) ?? []))
    return { token, files, conflicts, leftAlone, warnings: await headWarnings(request) }
  }

  async function restore(
    request: Restoring,
    { token, label, isWholeOrNothing }: RestoreOptions,
  ): Promise<number | null> {
    const candidates = await restoreChangesOf(project, differ, request)
    const plan = await planOf(project, candidates, request)
    if (plan.conflicts.length > 0) {
      throw new UserError(
        `Nothing was undone, because later changes overlap in ${namesOf(plan.conflicts)}. Rewind those files, or leave them out.`,
      )
    }
    const unseen = plan.changes.filter(
      (change) => isAboutAFile(change) && !shown.get(token ?? '')?.has(signature(change)),
    )
    if (token !== undefined && unseen.length > 0) {
      throw new UserError(
        `Nothing was restored, because ${namesOf(unseen.map(({ path }) => path))} changed since the preview.`,
      )
    }
    const [left] = plan.leftAlone
    if (left && isWholeOrNothing) throw new UserError(`Nothing was restored, because of ${left.path}. ${left.reason}`)
    if (plan.changes.length === 0) return null

    const origin = originOf(project.history.timeline, request, plan.changes, unrestoredOf(candidates, plan))
    return writer.write({
      changes: plan.changes,
      origin: { ...origin, label: label ?? origin.label },
      pins: false,
      fresh: [],
    })
  }

  return {
    preview: (request) => queue.run(() => preview(request)),
    restore: (request, options) => queue.run(() => restore(request, options)),
  }
}

/** A new folder that stays because other files are in it does not count. */
function unrestoredOf(candidates: RestoreChange[], { changes, leftAlone }: Plan): string[] {
  const planned = new Set(changes.map(({ path }) => path))
  const unplanned = candidates.filter((change) => !planned.has(change.path) && isAboutAFile(change))
  return [...unplanned, ...leftAlone].map(({ path }) => path)
}
