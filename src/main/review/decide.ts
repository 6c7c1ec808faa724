import type { Decision } from '../../shared/review'
import { UserError } from '../support/errors'
import { paragraphs } from '../text/words'
import { StaleFileError } from '../workspace/errors'
import { draftFilesOf, fileChangesOf, pathsOf, type Change } from './change'
import { fittingChanges } from './overlay'
import type { Parts } from './parts'
import type { Proposal } from './proposals'
import { claim, isStaged, refresh } from './refresh'
import { select, type Selection } from './selection'
import type { ProposalOutcome } from './types'
import { nameOf } from './wording'
import { assertWritable, isAsChecked, runAfterHooks } from './write'

export interface CardDecision {
  id: string
  revision: number
  decision: Decision
  acceptRestOfTurn?: boolean
}

export const CHANGED_AT_THE_LAST_MOMENT = 'Look at the new revision, then decide.'

export async function decide(parts: Parts, request: CardDecision): Promise<void> {
  const { proposal, pending } = await claim(parts, request)
  const selection = await select(proposal.changes, request.decision, parts.differ)
  const lane = parts.laneOf(proposal.conversation)
  if (selection.kept.size === 0) reject(parts, proposal, selection)
  else {
    if (isStaged(proposal)) assertStandsAlone(proposal, pending)
    const isWritten = await accept(parts, proposal, selection)
    if (isWritten && request.acceptRestOfTurn) lane.turn.acceptedIn ??= lane.turn.cards.get(proposal.id)
  }
  if (isStaged(proposal) && (selection.kept.size === 0 || selection.isPartial)) lane.alterations += 1
  await refresh(parts, proposal.conversation)
}

/** Its diff starts from the staged edits before it, so writing it alone would write other bytes than it shows. */
function assertStandsAlone(proposal: Proposal, pending: Proposal[]): void {
  const earlier = new Set(pathsOf(fittingChanges(pending.slice(0, pending.indexOf(proposal)).filter(isStaged))))
  const shared = pathsOf(proposal.changes).find((path) => earlier.has(path))
  if (shared === undefined) return
  throw new UserError(
    `This edit builds on an earlier staged edit of ${shared}. Decide that first, or review the batch.`,
  )
}

/** Answers the call that waits or, when there is none, leaves a notice that starts with what became of the card. */
function tell(parts: Parts, proposal: Proposal, fate: string, outcome: ProposalOutcome, details: string): void {
  const waiter = parts.laneOf(proposal.conversation).waiters.get(proposal.id)
  if (waiter) return waiter(outcome)
  const state = isStaged(proposal) ? 'staged' : 'awaiting review'
  parts.notices.add(proposal, paragraphs(`Your ${nameOf(proposal)}, which was ${state}, ${fate}`, details))
}

function reject(parts: Parts, proposal: Proposal, { report, remark }: Selection): void {
  const details = paragraphs(report, ...parts.newErrors.takeShown(proposal.conversation, proposal.changes).reports)
  if (isStaged(proposal)) parts.newErrors.drop(proposal.conversation, pathsOf(proposal.changes))
  parts.proposals.save({ ...proposal, status: 'rejected', remark: remark || undefined })
  const lead = `The person rejected this ${nameOf(proposal)}. Nothing was written.`
  const outcome = { kind: 'rejected', report: paragraphs(lead, details) } as const
  tell(parts, proposal, 'was rejected by the person. Nothing was written.', outcome, details)
}

async function accept(parts: Parts, proposal: Proposal, selection: Selection): Promise<boolean> {
  const { conversation, cause, amendments } = proposal
  const changes: Change[] = [...selection.kept.values()]
  const altered = selection.isPartial || amendments.length > 0
  await assertWritable(parts, changes, !altered && isAsChecked(proposal))
  let entry: number
  try {
    entry = (await parts.workspace.apply(fileChangesOf(changes), cause)).id
  } catch (error) {
    await failWrite(parts, proposal, error)
    return false
  }
  const remark = [amendments.length > 0 && 'Edited by you.', selection.remark].filter(Boolean).join('\n') || undefined
  const revision = proposal.revision + Number(selection.isPartial)
  parts.proposals.save({ ...proposal, status: 'applied', changes, revision, entry, remark })

  const hookFailure = await runAfterHooks(parts, changes, cause)
  const { reports, unchecked } = parts.newErrors.takeShown(conversation, changes)
  // The errors of a staged edit were looked for when it was staged.
  const errors = isStaged(proposal) ? [] : reports
  if (!isStaged(proposal)) parts.newErrors.watch(conversation, unchecked)
  const report = paragraphs(...amendments, selection.report, hookFailure, ...errors)
  const outcome = { kind: 'applied', files: draftFilesOf(changes), altered, report } as const
  tell(parts, proposal, `was accepted by the person${altered ? ' with changes' : ''} and written.`, outcome, report)
  return true
}

/** The card stays for another try, unless a call waits on it: that must not hang on a write that cannot succeed. */
async function failWrite(parts: Parts, proposal: Proposal, error: unknown): Promise<void> {
  if (error instanceof StaleFileError) {
    await refresh(parts, proposal.conversation)
    throw new UserError(`${error.message} ${CHANGED_AT_THE_LAST_MOMENT}`)
  }
  const waiter = parts.laneOf(proposal.conversation).waiters.get(proposal.id)
  if (!(error instanceof UserError) || !waiter) throw error
  parts.proposals.save({ ...proposal, status: 'failed', remark: error.message })
  waiter({ kind: 'failed', report: `The person accepted the change, but the write failed. ${error.message}` })
}
