import type { RestorePreview, RestoreRequest } from '../../../shared/timeline'
import { isLeaf, signatureOf, type Change } from '../../history/file-state'
import { listFiles } from '../../history/listing'
import type { Origin } from '../../history/timeline'
import { UserError } from '../../support/errors'
import { hashSync } from '../../support/hash'
import type { Differ } from '../../text/diff/differ'
import { readHead } from '../git-head'
import type { Queue } from '../queue/queue'
import type { Writer, Writing } from '../queue/writer'
import type { TrackedProject } from '../tracked-project'
import { planOf, type Plan } from './plan'
import { entriesOf, restoreChangesOf, type RestoreChange } from './restore-changes'

/** Rewind and undo. The caller sweeps first, so that the present is on the timeline. */
export interface Restorer {
  preview(request: RestoreRequest): Promise<RestorePreview>
  /** Gives the new entry's id, or null when nothing had to change. */
  restore(request: RestoreRequest, options: { token?: string; label?: string }): Promise<number | null>
}

interface RestorerOptions {
  project: TrackedProject
  differ: Differ
  queue: Queue
  writer: Writer
}

const PREVIEWS_KEPT = 20
const NAMES_SHOWN = 10

const signature = ({ path, before, after }: Change): string => `${path}\0${signatureOf(before)}\0${signatureOf(after)}`
const isAboutAFile = ({ before, after }: Change): boolean => isLeaf(before) || isLeaf(after)

function namesOf(names: string[]): string {
  const more = names.length - NAMES_SHOWN
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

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

  async function headWarnings(request: RestoreRequest): Promise<string[]> {
    const [first = 0] = entriesOf(request)
    const [then, now] = [project.history.timeline.headBefore(first), await readHead(project.root)]
    if (!then || then === now) return []
    return [`Git's HEAD has moved since then, from ${then} to ${now || 'nowhere'}. Only files are put back, not git.`]
  }

  async function preview(request: RestoreRequest): Promise<RestorePreview> {
    const candidates = await restoreChangesOf(project, differ, request)
    const { changes, conflicts, leftAlone } = await planOf(project, candidates, request.paths)
    const byPath = new Map(candidates.map((change) => [change.path, change]))
    const files = listFiles(changes).map((file) => {
      const { authors = [], ambiguous = false } = byPath.get(file.path) ?? {}
      return { ...file, authors, ambiguous }
    })
    const offered = [...files, ...leftAlone.filter(({ selectable }) => selectable)]
    const token = remember(offered.flatMap(({ path }) => byPath.get(path) ?? []))
    return { token, files, conflicts, leftAlone, warnings: await headWarnings(request) }
  }

  async function restore(
    request: RestoreRequest,
    { token, label }: { token?: string; label?: string },
  ): Promise<number | null> {
    const candidates = await restoreChangesOf(project, differ, request)
    const plan = await planOf(project, candidates, request.paths)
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
    if (plan.changes.length === 0) return null

    const fresh: Writing['fresh'] = []
    for (const { merged: bytes } of candidates) {
      if (bytes) fresh.push({ bytes, packed: await project.history.contents.pack(bytes) })
    }
    const origin = originOf(request, candidates, plan)
    return writer.write({
      changes: plan.changes,
      origin: { ...origin, label: label ?? origin.label },
      pins: false,
      fresh,
    })
  }

  return {
    preview: (request) => queue.run(() => preview(request)),
    restore: (request, options) => queue.run(() => restore(request, options)),
  }
}

function originOf(request: RestoreRequest, candidates: RestoreChange[], { changes }: Plan): Origin {
  const planned = new Set(changes.map(({ path }) => path))
  const isWhole = candidates.every((change) => planned.has(change.path) || change.ignored || !isAboutAFile(change))
  const files = listFiles(changes)
  const part = isWhole || !request.paths ? '' : files.length === 1 ? `${files[0]?.path} ` : `${files.length} files `
  if (request.kind === 'rewind') {
    const reversal = isWhole ? { rewoundTo: request.entry } : undefined
    return { author: 'rewind', label: `Rewind ${part}to before #${request.entry}`, reversal }
  }
  const undid = entriesOf(request)
  const label = `Undo ${part && `${part}of `}${namesOf(undid.map((id) => `#${id}`))}`
  return { author: 'rewind', label, reversal: isWhole ? { undid } : undefined }
}
