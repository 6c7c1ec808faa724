import { randomUUID } from 'node:crypto'
import type { ReviewMode } from '../../shared/settings-schema'
import { isAllowedByRule } from '../permissions/path-rules'
import { UserError } from '../support/errors'
import { hashSync } from '../support/hash'
import { StaleFileError } from '../workspace/errors'
import { changesOf, draftFilesOf, fileChangesOf, pathsOf, type Change, type Tree } from './change'
import { newTurn } from './lane'
import { overlayOf } from './overlay'
import type { Parts } from './parts'
import type { Proposal } from './proposals'
import { readerOf, rebase } from './rebase'
import { isStaged, loadPending, refresh, settleIfCancelledOut } from './refresh'
import type { Desk, Draft, ProposalOutcome } from './types'
import { runAfterHooks } from './write'

const READ_AGAIN = 'Read the file again, then redo the edit.'

export function createDesk(parts: Parts, conversation: string, mode: () => ReviewMode): Desk {
  const { workspace, settings, hooks, proposals, newErrors } = parts
  const lane = parts.laneOf(conversation)

  function needsNoDecision({ needsDecision, tool, files }: Draft): boolean {
    if (lane.turn.acceptedIn !== mode()) lane.turn.acceptedIn = undefined
    if (needsDecision) return false
    if (mode() === 'acceptEdits' || lane.turn.acceptedIn) return true
    return files.every(({ path }) => isAllowedByRule(settings.current(), tool, path))
  }

  /** History stores the contents as part of the write, so the card needs only their hashes. */
  async function applyAtOnce(proposal: Proposal): Promise<ProposalOutcome> {
    const { changes, cause } = proposal
    let entry: number
    try {
      entry = (await workspace.apply(fileChangesOf(changes), cause)).id
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      return {
        kind: 'failed',
        report: error instanceof StaleFileError ? `${error.message} ${READ_AGAIN}` : error.message,
      }
    }
    try {
      proposals.save({ ...proposal, status: 'applied', entry })
    } catch (error) {
      parts.report('keep the card of an edit that was written', error)
    }
    const report = (await runAfterHooks(parts, changes, cause)) ?? ''
    newErrors.watch(conversation, changes)
    return { kind: 'applied', files: draftFilesOf(changes), altered: false, report }
  }

  async function stage(proposal: Proposal, pending: Proposal[]): Promise<ProposalOutcome> {
    const staged = await proposals.offer({ ...proposal, status: 'staged' })
    settleIfCancelledOut(parts, [...pending, staged])
    newErrors.watch(conversation, staged.changes)
    return { kind: 'staged', files: draftFilesOf(staged.changes), altered: false, report: '' }
  }

  function waitFor({ id }: Proposal, signal: AbortSignal): Promise<ProposalOutcome> {
    return new Promise((resolve) => {
      const giveUp = (): void => answer({ kind: 'awaiting' })
      const answer = (outcome: ProposalOutcome): void => {
        signal.removeEventListener('abort', giveUp)
        lane.waiters.delete(id)
        resolve(outcome)
      }
      lane.waiters.set(id, answer)
      signal.addEventListener('abort', giveUp)
      if (signal.aborted) giveUp()
    })
  }

  async function fit(proposal: Proposal, overlay: Tree): Promise<Proposal> {
    const changes: Change[] = []
    for (const change of proposal.changes)
      changes.push(await rebase(change, readerOf(workspace.root, overlay), parts.differ))
    return { ...proposal, changes, rebased: changes.some(({ before }, at) => before !== proposal.changes[at]?.before) }
  }

  /** Once the turn is stopped nothing is written unasked, and the work is kept on a card. The outcome is wrapped, so that the lane is free while a card waits. */
  async function place(
    draft: Draft,
    signal: AbortSignal,
    skippedHooks?: true,
  ): Promise<{ outcome: Promise<ProposalOutcome> | ProposalOutcome }> {
    const pending = await loadPending(parts, conversation)
    const overlay = overlayOf(pending.filter(isStaged))
    // What rests on a staged edit cannot be written without it, whatever the mode is now.
    const restsOnOverlay = draft.files.some(({ path }) => overlay.has(path))
    const isAutomatic = needsNoDecision(draft) && !restsOnOverlay && !signal.aborted
    const drafted = { ...proposalOf(draft, conversation, !isAutomatic), skippedHooks }
    const twin = twinOf(drafted, pending)
    if (twin) return { outcome: { kind: 'duplicate', isStaged: isStaged(twin) } }
    if (isAutomatic) return { outcome: await applyAtOnce(drafted) }

    const proposal = await fit(drafted, overlay)
    const conflict = proposal.changes.find((change) => change.conflict)?.conflict
    if (conflict && !draft.needsDecision) return { outcome: { kind: 'failed', report: `${conflict} ${READ_AGAIN}` } }
    lane.turn.cards.set(proposal.id, mode())
    if (!conflict && (restsOnOverlay || (mode() === 'batch' && !draft.needsDecision))) {
      return { outcome: await stage(proposal, pending) }
    }
    return { outcome: waitFor(await proposals.offer(proposal), signal) }
  }

  const staged = (): Promise<Tree> =>
    lane.inOrder(async () => {
      // Another process may have changed the files between turns, unheard.
      const pending = await (lane.turn.isRefreshed ? loadPending : refresh)(parts, conversation)
      lane.turn.isRefreshed = true
      return overlayOf(pending.filter(isStaged))
    })

  function nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        unsubscribe()
        signal.removeEventListener('abort', wake)
        resolve()
      }
      const unsubscribe = proposals.onChange(wake)
      signal.addEventListener('abort', wake)
    })
  }

  return {
    async propose(draft, signal) {
      const skippedHooks = signal.aborted || undefined
      const refusal = skippedHooks ? undefined : await hooks.before(draft.files, signal)
      if (refusal) return { kind: 'failed', report: refusal }
      return (await lane.inOrder(place, draft, signal, skippedHooks)).outcome
    },
    staged,
    async whenSettled(signal) {
      const alterationsAtStart = lane.alterations
      for (;;) {
        signal.throwIfAborted()
        const changed = nextChange(signal)
        if ((await staged()).size === 0) return { altered: lane.alterations !== alterationsAtStart }
        await changed
      }
    },
    untoldNotices() {
      const untold = [parts.notices.untold(conversation), newErrors.untold(conversation)]
      return { texts: untold.flatMap(({ texts }) => texts), markTold: () => untold.forEach((each) => each.markTold()) }
    },
    endTurn: () => void (lane.turn = newTurn()),
  }
}

function proposalOf({ callId, tool, cause, files, input }: Draft, conversation: string, mayWait: boolean): Proposal {
  return {
    id: randomUUID(),
    conversation,
    callId,
    tool,
    cause,
    signature: mayWait && input !== undefined ? hashSync(JSON.stringify([tool, input])) : undefined,
    revision: 1,
    status: 'waiting',
    changes: changesOf(files),
    rebased: false,
    amendments: [],
  }
}

/** A repeat of a waiting proposal ends in the same bytes. One of a staged proposal would be applied on top of it. */
function twinOf({ changes, signature }: Proposal, pending: Proposal[]): Proposal | undefined {
  const effectOf = (of: Change[]): string =>
    JSON.stringify(draftFilesOf(of).map(({ path, after }) => [path, after?.hash]))
  const paths = new Set(pathsOf(changes))
  const related = pending.filter(
    (other) =>
      other.changes.every(({ conflict }) => !conflict) && pathsOf(other.changes).some((path) => paths.has(path)),
  )
  const lastStaged = related.findLast(isStaged)
  return related.find((other) =>
    isStaged(other)
      ? other === lastStaged &&
        signature !== undefined &&
        other.signature === signature &&
        other.amendments.length === 0
      : effectOf(other.changes) === effectOf(changes),
  )
}
