import { join } from 'node:path'
import type { Desk } from '../../review/types'
import { openStore } from '../../store/store'
import { messageOf } from '../../support/errors'
import type { Workspace } from '../../workspace/types'
import { openWorkspace } from '../../workspace/workspace'
import type { Services } from '../services'
import type { Worktree } from './worktree'

export interface Isolation {
  workspace: Workspace
  desk: Desk
  close(): Promise<void>
}

/** Writes at once, with no hooks: the review, and the hooks, come when the work is handed back. */
function directDesk(workspace: Workspace, worktree: Worktree): Desk {
  return {
    async propose({ files, cause }) {
      await worktree.save({ written: [...new Set([...worktree.job.written, ...files.map(({ path }) => path)])] })
      try {
        const changes = files.map(({ path, before, after }) => ({ path, expected: before?.hash ?? null, next: after }))
        await workspace.apply(changes, cause)
        return { kind: 'applied', files, altered: false, report: '' }
      } catch (error) {
        return { kind: 'failed', report: messageOf(error) }
      }
    },
    staged: () => Promise.resolve(new Map()),
    whenSettled: () => Promise.resolve({ altered: false }),
    untoldNotices: () => ({ texts: [], markTold: () => undefined }),
    endTurn: () => undefined,
  }
}

/** A workspace on a worktree, with a history of its own that nobody is shown. */
export async function isolate({ settings, report }: Services, worktree: Worktree): Promise<Isolation> {
  const { root } = worktree
  const store = openStore({ home: join(worktree.folder, 'data'), root })
  try {
    const workspace = await openWorkspace({ root, store, settings, report, publish: () => undefined, watch: false })
    return { workspace, desk: directDesk(workspace, worktree), close: () => workspace.close().finally(store.close) }
  } catch (error) {
    store.close()
    throw error
  }
}
