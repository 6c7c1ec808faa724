import { UserError } from '../support/errors'
import { treeOf, type Change, type Tree } from './change'
import { combine } from './overlay'
import type { Parts } from './parts'
import { summaryOf, type Proposal } from './proposals'
import { readerOf, rebase } from './rebase'
import { nameOf } from './wording'

export const isStaged = ({ status }: Proposal<unknown>): boolean => status === 'staged'

export const loadPending = ({ proposals }: Pick<Parts, 'proposals'>, conversation: string): Promise<Proposal[]> =>
  Promise.all(proposals.pending(conversation).map(proposals.load))

export const revise = ({ proposals }: Parts, proposal: Proposal, update: Partial<Proposal>): Promise<Proposal> =>
  proposals.offer({ ...proposal, ...update, revision: proposal.revision + 1 })

/**
 * Fits a conversation's pending proposals to the present files, and gives them, oldest first.
 * A waiting one rests on the disk. A staged one rests on the disk and the staged ones before it that still fit.
 */
export async function refresh(parts: Parts, conversation: string): Promise<Proposal[]> {
  const { workspace, differ } = parts
  const overlay: Tree = new Map()
  const refreshed: Proposal[] = []
  for (const proposal of await loadPending(parts, conversation)) {
    const read = readerOf(workspace.root, isStaged(proposal) ? overlay : undefined)
    const changes: Change[] = []
    for (const change of proposal.changes) changes.push(await rebase(change, read, differ))
    const fitting = changes.filter(({ conflict }) => conflict === undefined)
    if (isStaged(proposal)) for (const [path, content] of treeOf(fitting, 'after')) overlay.set(path, content)
    const isAsItWas = changes.every((change, index) => change === proposal.changes[index])
    refreshed.push(isAsItWas ? proposal : await refit(parts, proposal, changes))
  }
  return settleIfCancelledOut(parts, refreshed)
}

function refit(parts: Parts, proposal: Proposal, changes: Change[]): Promise<Proposal> {
  const { conversation } = proposal
  const conflicts = changes.flatMap(({ conflict }, index) =>
    proposal.changes[index]?.conflict ? [] : (conflict ?? []),
  )
  if (isStaged(proposal) && conflicts.length > 0) {
    parts.laneOf(conversation).alterations += 1
    const advice = 'You no longer see it in the file. Make it again if it is still needed.'
    parts.notices.add(proposal, `Your staged ${nameOf(proposal)} was set aside: ${conflicts.join(' ')} ${advice}`)
  }
  const hasMoved = changes.some(({ before }, index) => before?.hash !== proposal.changes[index]?.before?.hash)
  return revise(parts, proposal, { changes, rebased: proposal.rebased || hasMoved })
}

/** Staged edits that leave every file as it is, such as a file made and then deleted, need no decision. */
export function settleIfCancelledOut({ proposals }: Parts, pending: Proposal[]): Proposal[] {
  const staged = pending.filter(isStaged)
  if (combine(staged).length > 0) return pending
  const remark = 'The staged edits cancel each other out, so nothing was written.'
  for (const proposal of staged) proposals.save({ ...proposal, status: 'applied', remark })
  return pending.filter((proposal) => !isStaged(proposal))
}

/** The proposal, if the revision that the person saw is still the present one, and all that is pending with it. */
export async function claim(
  parts: Parts,
  { id, revision }: { id: string; revision: number },
): Promise<{ proposal: Proposal; pending: Proposal[] }> {
  const pending = await refresh(parts, parts.proposals.get(id).conversation)
  const proposal = pending.find((each) => each.id === id)
  if (proposal?.revision === revision) return { proposal, pending }
  // Another process may have changed it, and then the window has not heard.
  const present = parts.proposals.get(id)
  parts.proposals.save(present)
  if (!proposal) throw new UserError(`This card is already settled: it was ${present.status}.`)
  const { conflict = 'Look at its new revision, then decide.' } = summaryOf(proposal)
  throw new UserError(`This card has changed since you saw it, so nothing was done. ${conflict}`)
}
