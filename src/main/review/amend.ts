import type { Amendment } from '../../shared/review'
import { UserError } from '../support/errors'
import { claimBatch, type BatchRevision } from './batch'
import { changesNothing, sidesOf, type Change } from './change'
import { combine } from './overlay'
import type { Parts } from './parts'
import type { Proposal } from './proposals'
import { withBytes } from './rebase'
import { claim, isStaged, refresh, revise } from './refresh'
import { quoted } from './wording'

export async function amend(
  parts: Parts,
  request: { id: string; revision: number; amendment: Amendment },
): Promise<void> {
  const { proposal } = await claim(parts, request)
  const change = shownFile(proposal.changes, request.amendment)
  await amendIn(parts, proposal, change, change, request.amendment)
}

/** The last staged edit of a file ends in the text that the batch shows, so the amendment becomes part of it. */
export async function amendBatch(parts: Parts, request: BatchRevision & { amendment: Amendment }): Promise<void> {
  const staged = await claimBatch(parts, request)
  const file = shownFile(combine(staged), request.amendment)
  const isLast = (change: Change): boolean => change.after === file.after && change.path === file.path
  const proposal = staged.findLast(({ changes }) => changes.some(isLast))
  const change = proposal?.changes.find(isLast)
  if (!proposal || !change) throw new Error(`No staged edit ends in the text shown for ${file.path}.`)
  await amendIn(parts, proposal, change, file, request.amendment)
}

function shownFile(changes: Change[], { path }: Amendment): Change {
  const change = changes.find((each) => each.path === path)
  if (!change) throw new UserError(`${path} is not part of this change.`)
  if (change.conflict) throw new UserError(`This cannot be edited. ${change.conflict}`)
  return change
}

async function amendIn(
  parts: Parts,
  proposal: Proposal,
  change: Change,
  shown: Change,
  amendment: Amendment,
): Promise<void> {
  const { path, encoding, after: proposed } = shown
  if (!proposed) throw new UserError(`${path} is to be deleted, so it has no text to edit.`)
  const { bytes, refusal } = await parts.differ.amend({ ...sidesOf(shown), after: proposed, amendment })
  if (!bytes) throw new UserError(refusal)
  const after = await withBytes(proposed, bytes)
  if (after.hash === proposed.hash) return
  if (changesNothing({ ...shown, after }) || changesNothing({ ...change, after })) {
    throw new UserError('That leaves nothing of the change. Reject it instead.')
  }

  const words =
    amendment.kind === 'keep-line-ends'
      ? `The person kept the line ends that ${path} had.`
      : `The person edited the text that you proposed for ${path}:\n` +
        quoted(await parts.differ.unified({ path, before: proposed, after, encoding }))
  const changes = proposal.changes.map((each) => (each === change ? { ...change, after } : each))
  await revise(parts, proposal, { changes, amendments: [...proposal.amendments, words] })
  if (!isStaged(proposal)) return
  parts.laneOf(proposal.conversation).alterations += 1
  parts.notices.add(proposal, words)
  await refresh(parts, proposal.conversation)
}
