import prettyBytes from 'pretty-bytes'
import type { FileDiff, LineCounts } from '../../shared/diff'
import type { CommandChanges, CommandEntries, EntryFile, RestoreRequest } from '../../shared/timeline'
import { changeKindOf, hashesIn, isFolder, WHY_UNSTORED, type Change, type FileState } from '../history/file-state'
import { listFiles } from '../history/listing'
import { createYielder } from '../support/yielding'
import { UserError } from '../support/errors'
import type { Side } from '../text/diff/sides'
import type { Differ } from '../text/diff/differ'
import { commandChangesOf, netChangesOf } from './command-changes'
import type { Queue } from './queue/queue'
import { presentStatesOf, restoreChangesOf, type RestoreChange } from './restore/restore-changes'
import type { TrackedProject } from './tracked-project'

/** History as diffs. Nothing here is computed until it is asked for. */
export interface Views {
  /** Null where lines cannot be counted. With `path`, only that file counts, from before the `earlier` entries. */
  counts(id: number, path?: string, earlier?: number[]): Promise<LineCounts | null>
  diff(id: number, path: string, earlier?: number[]): Promise<FileDiff>
  ofCommand(of: CommandEntries, fileLimit: number): Promise<CommandChanges | null>
  /** From just before the entry to the last sweep. */
  filesSince(id: number): Promise<EntryFile[]>
  diffSince(id: number, path: string): Promise<FileDiff>
  previewDiff(request: RestoreRequest, path: string): Promise<FileDiff>
  /** As of the last sweep or, where sweeps do not look, now. History holds the contents. */
  presentStates(paths: string[]): Promise<Map<string, FileState>>
}

/** An entry past these limits is not worth the wait for two numbers. */
const MOST_COUNTED_FILES = 500
const MOST_COUNTED_BYTES = 32 * 1024 * 1024

const sizeOf = (state: FileState): number => (state?.kind === 'file' ? state.size : 0)
const reversed = ({ path, before, after }: Change): Change => ({ path, before: after, after: before })

function phraseOf(state: FileState, withMode: boolean): string {
  switch (state?.kind) {
    case 'file':
      return `a file of ${prettyBytes(state.size)}`
    case 'unstored':
      return `a file of ${prettyBytes(state.size)} that ${WHY_UNSTORED[state.reason]}`
    case 'link':
      return `a link to ${state.target}`
    case 'folder':
      return withMode ? `a folder with mode ${state.mode?.toString(8)}` : 'a folder'
    default:
      return 'nothing'
  }
}

function described(change: Change, description: string): FileDiff {
  const body = { kind: 'described', description } as const
  return { path: change.path, change: changeKindOf(change), counts: { added: 0, removed: 0 }, notes: [], body }
}

/** For a link, a folder, or a file that history does not store. */
export function describeWithoutLines(change: Change): FileDiff {
  const { before, after } = change
  const withMode = isFolder(before) && isFolder(after)
  return described(change, `Before: ${phraseOf(before, withMode)}. After: ${phraseOf(after, withMode)}.`)
}

export function createViews(project: TrackedProject, differ: Differ, queue: Queue): Views {
  const { timeline, contents } = project.history
  const sideOf = async (state: FileState): Promise<Side | null> =>
    state?.kind === 'file' ? { bytes: await contents.read(state.hash), mode: state.mode } : null
  const isPruned = ({ before, after }: Change): boolean =>
    !hashesIn([before, after]).every((hash) => contents.has(hash))

  async function diffOf(change: Change): Promise<FileDiff> {
    const { path, before, after, movedFrom } = change
    if (isPruned(change)) return described(change, 'Its contents were pruned to keep history under its limit.')
    const kinds = [before?.kind, after?.kind]
    if (kinds.includes('file') && !kinds.includes('link') && !kinds.includes('unstored')) {
      const [from, to] = [await sideOf(movedFrom ? after : before), await sideOf(after)]
      return differ.describe({ path, movedFrom, before: from, after: to })
    }
    return describeWithoutLines(change)
  }

  async function restoreChangeAt(request: RestoreRequest, path: string): Promise<RestoreChange> {
    const changes = await queue.run(() => restoreChangesOf(project, differ, { ...request, paths: [path] }))
    const change = changes.find((each) => each.path === path)
    if (!change) throw new UserError(`${path} is now just as it was then.`)
    return change
  }

  return {
    async counts(asked, path, earlier = []) {
      const { id, pruned, fileCount } = timeline.entry(asked, 0)
      if (path === undefined && fileCount > MOST_COUNTED_FILES) return null
      const changes = await netChangesOf(
        timeline.changes({ entries: [...earlier, id], paths: path === undefined ? undefined : [path] }),
      )
      if ((pruned || earlier.length > 0) && changes.some(isPruned)) return null
      const bytes = changes.reduce((sum, { before, after }) => sum + sizeOf(before) + sizeOf(after), 0)
      if (bytes > MOST_COUNTED_BYTES) return null

      const moved = new Set(changes.map(({ movedFrom }) => movedFrom))
      const yieldIfDue = createYielder()
      let total: LineCounts | null = null
      for (const { path: file, before, after, movedFrom } of changes) {
        const kinds = [before?.kind, after?.kind]
        if (movedFrom || moved.has(file) || !kinds.includes('file') || kinds.includes('unstored')) continue
        const counts = await differ.count(await sideOf(before), await sideOf(after))
        if (counts) {
          total ??= { added: 0, removed: 0 }
          total.added += counts.added
          total.removed += counts.removed
        }
        await yieldIfDue()
      }
      return total
    },
    async diff(id, path, earlier = []) {
      const entries = [...earlier, timeline.entry(id, 0).id]
      const [change] = await netChangesOf(timeline.changes({ entries, paths: [path] }))
      if (!change) throw new UserError(`Entry #${id} did not change ${path}.`)
      return diffOf(change)
    },
    ofCommand: (of, fileLimit) => commandChangesOf(timeline, of, fileLimit),
    async filesSince(entry) {
      const changes = await queue.run(() => restoreChangesOf(project, differ, { kind: 'rewind', entry }))
      return listFiles(changes.map(reversed))
    },
    diffSince: async (entry, path) => diffOf(reversed(await restoreChangeAt({ kind: 'rewind', entry }, path))),
    presentStates: (paths) => queue.run(() => presentStatesOf(project, paths)),
    async previewDiff(request, path) {
      const change = await restoreChangeAt(request, path)
      return change.conflict ? described(change, 'Later changes overlap the ones to be undone.') : diffOf(change)
    },
  }
}
