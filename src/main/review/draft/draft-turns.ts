// Gives each agent the folder that it works in for a turn.
import type { OpenOptions, UpdateOptions } from '../../drafts/types'
import type { OpenedWalls } from '../../permissions/opened-walls'
import type { WriteHooks } from '../../permissions/write-hooks'
import type { Cause, Workspace } from '../../workspace/types'
import type { ReviewState } from '../review-state'
import type { ConversationReview } from '../types'
import type { WorkFolder } from '../work-folder'
import type { ContainedCommands } from './contained-commands'
import type { DraftProblems } from './draft-problems'
import type { Drafts } from './drafts'
import type { HoldOptions, OpenDrafts } from './open-drafts'
import { draftWorkFolder, projectWorkFolder } from './work-folders'

export interface DraftTurnsOptions {
  state: ReviewState
  drafts: Drafts
  opened: OpenDrafts
  commands: ContainedCommands
  walls: OpenedWalls
  workspace: Pick<Workspace, 'root' | 'latestEntryId'>
  hooks: WriteHooks
  problems: DraftProblems
  /** Undefined where commands outside a draft are asked about. */
  sandboxOutsideDrafts: WorkFolder['sandbox']
  accessFor(conversation: string): OpenOptions['access']
  onChange(draft: string): void
}

export class DraftTurns {
  constructor(private readonly options: DraftTurnsOptions) {}

  onProject(conversation: string, review: ConversationReview, onProgress: UpdateOptions['onProgress']): WorkFolder {
    const { workspace, commands, walls, accessFor, sandboxOutsideDrafts } = this.options
    walls.beginTurn(conversation)
    return projectWorkFolder({
      ...{ workspace, review, commands, sandbox: sandboxOutsideDrafts },
      holdCopy: (signal) => commands.hold(conversation, { signal, onProgress, access: accessFor(conversation) }),
      onLeave: () => walls.endTurn(conversation),
    })
  }

  /** In the conversation's draft, which is begun under `cause` if there is none. The person's changes flow in first. */
  async inDraft(conversation: string, cause: Cause, holdOptions: HoldOptions): Promise<WorkFolder> {
    const { state, drafts, walls } = this.options
    const { id } = await state.inOrder(conversation, () => {
      const draft = drafts.begin(conversation, cause)
      state.workingIn.add(draft.id)
      return draft
    })
    walls.beginTurn(conversation)
    const folder = await this.enter(id, holdOptions)
    return { ...folder, leave: () => folder.leave().finally(() => walls.endTurn(conversation)) }
  }

  /** Until it is left, the project's changes stay out, and the draft cannot be decided. */
  async enter(id: string, holdOptions: HoldOptions): Promise<WorkFolder> {
    const { state, opened, workspace, hooks, problems, onChange } = this.options
    const latestEntry = workspace.latestEntryId()
    const stopWorking = (): void => {
      state.workingIn.delete(id)
      onChange(id)
    }
    state.workingIn.add(id)
    onChange(id)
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
      onRun: () => onChange(id),
      leave: () => close().finally(leave),
    })
  }
}
