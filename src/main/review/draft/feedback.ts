// Sends a draft back to the agent and keeps it. Each gives the message to send, and runs in the conversation's order.
import { holderOf } from '../file/texts'
import { UserError } from '../../support/errors'
import { counted, paragraphs } from '../../text/words'
import type { Workspace } from '../../workspace/types'
import { keptChanges, listedFiles, sharedPathObstacle } from '../file-list'
import { normalised, type FileUnderReview } from '../file/file-under-review'
import type { Review } from '../records'
import { reportOf } from '../report'
import type { ReviewState } from '../review-state'
import { withShares } from '../shares'
import { listOf, quoted } from '../wording'

/** What is kept becomes what is proposed, so the agent builds on the person's version. */
export async function requestChanges(state: ReviewState, draft: Review, reason: string): Promise<string> {
  const [files, texts] = [state.store.files(draft), state.textsOf(draft)]
  const obstacle = sharedPathObstacle(files)
  if (obstacle) throw new UserError(obstacle)
  const { report, remark, isAltered } = await reportOf(files, { reason: '', withChoices: true }, texts)
  if (!report && !reason.trim())
    throw new UserError('Say what should change first: comment on a line, reject a hunk or type a message.')

  const [listed, needed] = [new Set(listedFiles(files)), new Set(keptChanges(files).map(({ path }) => path))]
  const settled = (file: FileUnderReview): FileUnderReview => {
    const kept = listed.has(file) || needed.has(file.base.path) ? file.kept : file.base
    const marks = {
      comments: [],
      regions: undefined,
      beforeRejection: undefined,
      keptLineEnds: undefined,
      needsAnotherLook: undefined,
    }
    return normalised({ ...file, ...marks, proposed: kept, kept, lastLook: kept, lastCall: undefined })
  }
  const cards = await withShares(state.store.cards('review', draft.id), files, texts)
  const lead = `The person reviewed your draft, and asks for changes. Nothing is applied yet.${isAltered ? ' The draft now holds only what they kept.' : ''}`
  await state.revise(
    { ...draft, reason: '' },
    files.map(settled),
    cards.filter(({ share }) => share === 'rejected' || share === 'part'),
  )
  state.store.addFeedback(draft.id, paragraphs(lead, report))
  return paragraphs(reason.trim() || 'Make the changes that I asked for in the review.', remark)
}

/**
 * The files keep the agent's version, now measured against the project's present one, and the agent is sent what the
 * person changed. Until it has merged that, the diff shows it being undone, and asks for another look.
 */
export async function handOverConflicts(
  state: ReviewState,
  workspace: Pick<Workspace, 'changedOnDisk'>,
  draft: Review,
): Promise<string> {
  const [files, texts] = [state.store.files(draft), state.textsOf(draft)]
  const conflicts = files.filter(({ conflict }) => conflict)
  if (conflicts.length === 0) throw new UserError('No file of this draft is in conflict.')
  const present = await workspace.changedOnDisk(
    new Map(conflicts.map(({ base }) => [base.path, base.state])),
    holderOf(draft.id),
  )

  const words: string[] = []
  const handed = new Map<FileUnderReview, FileUnderReview>()
  for (const file of conflicts) {
    const { base, kept, encoding, conflict } = file
    const now = present.get(base.path)
    const [before, after] = [await texts.load(base.state), await texts.load(now ?? null)]
    const diff = now === undefined ? '' : await texts.differ.unified({ path: base.path, encoding, before, after })
    words.push(paragraphs(conflict, diff && quoted(diff)))
    if (now === undefined || now?.kind === 'unstored') continue
    const needsAnotherLook = 'This was in conflict with your own change. See that the agent has kept it.'
    const choices = { regions: undefined, beforeRejection: undefined, conflict: undefined, isTicked: false }
    handed.set(
      file,
      normalised({ ...file, ...choices, base: { ...base, state: now }, proposed: kept, needsAnotherLook }),
    )
  }
  const lead = `The person changed ${counted(conflicts.length, 'file')} in the project in a way that conflicts with your draft. The draft has your version, without their change. Edit it so that it holds both. What they changed:`
  await state.revise(
    draft,
    files.map((file) => handed.get(file) ?? file),
  )
  state.store.addFeedback(draft.id, paragraphs(lead, ...words))
  return `Merge my changes into your draft of ${listOf(conflicts.map(({ proposed }) => proposed.path))}.`
}
