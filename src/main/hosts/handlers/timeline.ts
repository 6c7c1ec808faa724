import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Handlers } from '../../../shared/command'
import type { LineCounts } from '../../../shared/diff'
import type { timelineCommands } from '../../../shared/timeline'
import { FILES_IN_A_SUMMARY, type Workspace } from '../../workspace/types'

export function timelineHandlers(
  workspace: Workspace,
  stopTurns: () => Promise<void>,
): Handlers<typeof timelineCommands> {
  const { timeline, views } = workspace
  return {
    'timeline.list'({ limit, ...filter }) {
      const entries = timeline.entries(filter, { newestFirst: true, limit: limit + 1, fileLimit: FILES_IN_A_SUMMARY })
      return { entries: entries.slice(0, limit), hasMore: entries.length > limit }
    },
    'timeline.entry': ({ id, isBrief }) => timeline.entry(id, isBrief ? FILES_IN_A_SUMMARY : undefined),
    async 'timeline.counts'({ ids, path, earlier }) {
      const counts: Record<number, LineCounts | null> = {}
      for (const id of ids) {
        counts[id] = await views.counts(id, path, earlier)
        await nextTurn()
      }
      return counts
    },
    'timeline.diff': ({ id, path, earlier }) => views.diff(id, path, earlier),
    'timeline.commandChanges': ({ of, fileLimit }) => views.ofCommand(of, fileLimit),
    async 'timeline.filesSince'({ id }) {
      await workspace.sweep()
      return views.filesSince(id)
    },
    'timeline.diffSince': ({ id, path }) => views.diffSince(id, path),
    'timeline.preview': ({ request }) => workspace.previewRestore(request),
    'timeline.previewDiff': ({ request, path }) => views.previewDiff(request, path),
    async 'timeline.restore'({ request, token }) {
      await stopTurns()
      return workspace.restore(request, { token })
    },
    'timeline.status': () => workspace.status(),
  }
}
