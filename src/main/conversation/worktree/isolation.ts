import { join } from 'node:path'
import type { ConversationReview } from '../../review/types'
import { openStore } from '../../store/store'
import { messageOf } from '../../support/errors'
import type { Workspace } from '../../workspace/types'
import { openWorkspace } from '../../workspace/workspace'
import type { Services } from '../services'
import type { Worktree } from './worktree'

export interface Isolation {
  workspace: Workspace
  review: ConversationReview
  close(): Promise<void>
}

/** Writes at once, with no hooks: the review, and the hooks, come when the work is handed back. */
function directReview(workspace: Workspace, worktree: Worktree): ConversationReview {
  return {
    async propose({ changes, bytes, cause }) {
      await worktree.save({ written: [...new Set([...worktree.job.written, ...changes.map(({ path }) => path)])] })
      try {
        await workspace.apply(changes, cause, bytes)
        return { kind: 'applied', changes, altered: false, report: '' }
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
    return { workspace, review: directReview(workspace, worktree), close: () => workspace.close().finally(store.close) }
  } catch (error) {
    store.close()
    throw error
  }
}
