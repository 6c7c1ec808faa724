import type { OpenedWalls } from '../../permissions/opened-walls'
import type { WriteHooks } from '../../permissions/write-hooks'
import type { Cause, Workspace } from '../../workspace/types'
import type { ReviewState } from '../review-state'
import type { DraftWorkFolder } from '../work-folder'
import { beginDraft } from './begin'
import type { DraftProblems } from './draft-problems'
import type { HoldOptions, OpenDrafts } from './open-drafts'
import { draftWorkFolder } from './work-folders'

/** Gives an agent a draft to work in for a turn. */
export class DraftTurns {
  constructor(
    private readonly state: ReviewState,
    private readonly opened: OpenDrafts,
    private readonly walls: OpenedWalls,
    private readonly workspace: Pick<Workspace, 'latestEntryId'>,
    private readonly hooks: WriteHooks,
    private readonly problems: DraftProblems,
  ) {}

  /** In the conversation's draft, which is begun under `cause` if there is none. The person's changes flow in first. */
  async inDraft(conversation: string, cause: Cause, holdOptions: HoldOptions): Promise<DraftWorkFolder> {
    const { state, walls } = this
    const { id } = await state.inOrder(conversation, () => {
      const draft = beginDraft(state, conversation, cause)
      state.workingIn.add(draft.id)
      return draft
    })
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
