import { join } from 'node:path'
import type { OpenedWalls } from '../../permissions/opened-walls'
import type { WriteHooks } from '../../permissions/write-hooks'
import { resolvePath } from '../../workspace/paths'
import type { Cause, Workspace } from '../../workspace/types'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'
import type { DraftWorkFolder, WorkFolder } from '../work-folder'
import { beginDraft } from './begin'
import { comingFolder, type ComingFolder } from './coming-folder'
import type { DraftProblems } from './draft-problems'
import type { HoldOptions, OpenDrafts } from './open-drafts'
import { draftWorkFolder } from './work-folders'

/** Gives an agent a draft to work in for a turn. */
export class DraftTurns {
  constructor(
    private readonly state: ReviewState,
    private readonly opened: OpenDrafts,
    private readonly walls: OpenedWalls,
    private readonly workspace: Pick<Workspace, 'root' | 'latestEntryId'>,
    private readonly hooks: WriteHooks,
    private readonly problems: DraftProblems,
    private readonly sandboxKind: WorkFolder['sandbox'],
  ) {}

  /** In the conversation's draft, which is begun under `cause` if there is none. The person's changes flow in first. */
  async inDraft(conversation: string, cause: Cause, holdOptions: HoldOptions): Promise<DraftWorkFolder> {
    return this.#enterForTurn(await this.#begin(conversation, cause), holdOptions)
  }

  /** For a draft that holds nothing yet. It does not wait for the folder, so that the model can write meanwhile. */
  async inEmptyDraft(conversation: string, cause: Cause, holdOptions: HoldOptions): Promise<ComingFolder> {
    const { root, latestEntryId } = this.workspace
    const draft = await this.#begin(conversation, cause)
    const latestEntry = latestEntryId()
    return comingFolder(this.#enterForTurn(draft, holdOptions), {
      draft: draft.id,
      resolve: (input) => resolvePath(root, input),
      locate: (path) => join(root, path),
      latestEntry: () => latestEntry,
      sandbox: this.sandboxKind,
    })
  }

  #begin(conversation: string, cause: Cause): Promise<Review> {
    const { state } = this
    return state.inOrder(conversation, () => {
      const draft = beginDraft(state, conversation, cause)
      state.workingIn.add(draft.id)
      return draft
    })
  }

  async #enterForTurn({ id, conversation }: Review, holdOptions: HoldOptions): Promise<DraftWorkFolder> {
    const { walls } = this
    walls.beginTurn(conversation)
    const folder = await this.enter(id, holdOptions)
    return { ...folder, leave: () => folder.leave().finally(() => walls.endTurn(conversation)) }
  }

  /** Until it is left, the project's changes stay out, and the draft cannot be decided. */
  async enter(id: string, holdOptions: HoldOptions): Promise<DraftWorkFolder> {
    const { state, opened, workspace, hooks, problems } = this
    const latestEntry = workspace.latestEntryId()
    const stopWorking = (): void => {
      state.workingIn.delete(id)
      state.announceDraft(id)
    }
    state.workingIn.add(id)
    state.announceDraft(id)
    const {
      value: draft,
      release,
      wasOpen,
    } = await opened.hold(id, holdOptions).catch((error: unknown) => {
      stopWorking()
      throw error
    })
    async function leave(): Promise<void> {
      await release().finally(stopWorking)
      await state.refreshAll(draft.record.review.conversation)
    }
    try {
      // A stopped update would leave the folder unusable for the terminal that holds it.
      if (wasOpen) await draft.update({ onProgress: holdOptions.onProgress })
    } catch (error) {
      await leave()
      throw error
    }
    const holdCopy = (signal: AbortSignal): ReturnType<OpenDrafts['holdForProgram']> =>
      opened.holdForProgram(id, { signal })
    const { errors, close } = problems.watch(draft)
    return draftWorkFolder({
      ...{ draft, latestEntry, hooks, errors, holdCopy },
      onRun: () => state.announceDraft(id),
      leave: () => close().finally(leave),
    })
  }
}
