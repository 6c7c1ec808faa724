import { UserError } from '../support/errors'
import { fileChangesOf, reversed, type Change } from './change'
import type { Parts } from './parts'
import type { StoredProposal } from './proposals'
import { readerOf, rebase } from './rebase'

/** Takes back what a card wrote, and keeps all later work. On a conflict it writes nothing. */
export async function revert(parts: Parts, id: string): Promise<void> {
  const proposal = parts.proposals.get(id)
  if (proposal.status !== 'applied' || proposal.entry === undefined) {
    throw new UserError('This card has written nothing that could be reverted.')
  }
  const label = `Revert ${proposal.cause.label}`
  if (proposal.sharesEntry) await revertShare(parts, proposal, label)
  else await parts.workspace.restore({ kind: 'undo', entries: [proposal.entry] }, { label })
  parts.proposals.save({ ...proposal, status: 'reverted' })
}

/** Undoing the entry would take back the whole batch. */
async function revertShare(
  { proposals, workspace, differ }: Parts,
  stored: StoredProposal,
  label: string,
): Promise<void> {
  const changes: Change[] = []
  for (const change of (await proposals.load(stored)).changes) {
    const back = await rebase(reversed(change), readerOf(workspace.root), differ)
    if (back.conflict) throw new UserError(`This cannot be reverted, so nothing was written. ${back.conflict}`)
    changes.push(back)
  }
  await workspace.apply(fileChangesOf(changes), { author: 'rewind', label })
}
