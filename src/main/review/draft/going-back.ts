import type { Cause } from '../../workspace/types'
import { contentsOf } from '../file-list'
import type { ReviewState } from '../review-state'
import { setDraftAside, type Checkpoints } from './checkpoints'
import type { Drafts } from './drafts'

export interface DraftGoingBack {
  conversation: string
  message: string
  /** Those that came after the message. */
  callIds: string[]
  /** For a draft that has to be begun again, since it was applied or dropped. */
  cause: Cause
  /** The conversation that the abandoned branch has become, if it has been left. */
  branch?: string
}

/** Puts the conversation's draft back as it was at a message. What it holds now is kept beside it. */
export async function putDraftBack(
  state: ReviewState,
  drafts: Drafts,
  checkpoints: Checkpoints,
  request: DraftGoingBack,
): Promise<void> {
  const { conversation, message, callIds, cause, branch } = request
  const present = state.draftOf(conversation)
  if (checkpoints.changedSince(conversation, message) === 0) return
  const { id } = present ?? (await state.inOrder(conversation, () => drafts.begin(conversation, cause)))
  await drafts.whileStill(id, () =>
    state.withOpen(id, async (draft) => {
      const files = checkpoints.filesAt(message, draft)
      await state.hold(draft, contentsOf(files, []))
      // A crash between the two leaves the work in both, and loses none.
      if (state.store.files(draft).length > 0) await setDraftAside(state, draft, callIds, branch)
      const nextFile = files.reduce((next, file) => Math.max(next, file.id + 1), draft.nextFile)
      state.store.removeFeedback(state.store.feedbackOn(id))
      await state.revise({ ...draft, nextFile }, await state.fitted(draft, files), [], { movesComments: false })
    }),
  )
  state.announceOutdated(conversation)
}
