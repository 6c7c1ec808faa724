import { existsSync } from 'node:fs'
import type { Change } from '../../history/file-state'
import { alwaysNeedsDecision } from '../../review/file-rules'
import type { Proposal, ProposalOutcome } from '../../review/types'
import { messageOf } from '../../support/errors'
import type { Conversation } from '../conversation'
import { cappedList } from '../../agent/text'
import { changeSetOf } from './change-set'
import { listWorktrees, type Worktree } from './worktree'

export interface HandBack {
  /** For the agent that asked for the work. */
  report: string
  isError: boolean
}

interface Ending {
  signal: AbortSignal
  /** The sub-agent came to its own end: it was not stopped, and did not fail. */
  isFinished: boolean
}

function reportOf(outcome: ProposalOutcome, proposed: Change[]): HandBack {
  const listed = (files: Change[]): string => cappedList(files.map(({ path }) => path))
  switch (outcome.kind) {
    case 'applied':
    case 'staged':
      return {
        report: `Its changes were ${outcome.kind}:\n${listed(outcome.changes)}\n${outcome.report}`.trim(),
        isError: false,
      }
    case 'rejected':
    case 'failed':
      return { report: `Its changes were not applied. ${outcome.report}`, isError: true }
    case 'awaiting':
      return { report: `Its changes are not applied, awaiting review:\n${listed(proposed)}`, isError: true }
    case 'duplicate':
      return { report: 'The same changes already await review.', isError: false }
  }
}

/** `obstacle` says why the person could not have accepted all of it, in which case their decision is no verdict. */
async function propose(
  { id, review, services }: Conversation,
  proposal: Proposal,
  signal: AbortSignal,
): Promise<{ outcome: ProposalOutcome; obstacle?: string }> {
  const { reviews, isUnattended } = services
  async function conflictOnCard(): Promise<string | undefined> {
    const card = reviews.cardsOf(id).findLast(({ callId }) => callId === proposal.callId)
    const { files = [] } = card ? await reviews.commands['review.open']({ id: card.review }) : {}
    return files.find((file) => file.conflict)?.conflict
  }
  const beforeCrash = reviews.outcomeOfCall(id, proposal.callId)
  if (beforeCrash)
    return { outcome: { kind: 'duplicate', isStaged: beforeCrash.kind === 'staged' }, obstacle: await conflictOnCard() }

  const outcome = await review.propose(proposal, signal)
  const conflict = await conflictOnCard()
  if (outcome.kind === 'failed') return { outcome, obstacle: outcome.report }
  return { outcome, obstacle: outcome.kind === 'rejected' && isUnattended ? 'nobody was there to review it' : conflict }
}

async function offer(
  conversation: Conversation,
  worktree: Worktree,
  { signal, isFinished }: Ending,
): Promise<HandBack & { leftOver: string[] }> {
  const { callId, cause, base } = worktree.job
  if (!base) return { report: '', isError: false, leftOver: [] }
  const { changes, bytes, leftOver, isBehind } = await changeSetOf(conversation, worktree, base)
  if (changes.length === 0)
    return { report: leftOver.length > 0 ? '' : 'It changed no file.', isError: false, leftOver }
  const needsDecision = !isFinished || isBehind || changes.some(({ path }) => alwaysNeedsDecision(path))
  const { outcome, obstacle } = await propose(
    conversation,
    { callId, tool: 'Agent', changes, bytes, cause, needsDecision },
    signal,
  )
  if (obstacle) leftOver.push(`the change set: ${obstacle}`)
  return { ...reportOf(outcome, changes), leftOver }
}

/**
 * Offers a worktree's changes as one proposal. A proposal keeps its own contents, so the worktree is then removed,
 * unless it holds work that the person has had no chance to review. Work that is unfinished, or has to be merged,
 * waits on a card in every mode.
 */
export async function handBack(conversation: Conversation, worktree: Worktree, ending: Ending): Promise<HandBack> {
  const { leftOver, report, isError } = await offer(conversation, worktree, ending).catch((error: unknown) => ({
    report: '',
    isError: true,
    leftOver: [`all of it: ${messageOf(error)}`],
  }))
  if (leftOver.length === 0) {
    await worktree.remove().catch((error: unknown) => conversation.services.report('remove a worktree', error))
    return { report, isError }
  }
  await worktree.save({ isKept: true })
  const kept = `Some of a sub-agent's work could not be offered for review, and is kept in ${worktree.tree}:\n${cappedList(leftOver)}`
  conversation.say('info', kept)
  return { report: `${report}\n\n${kept}`.trim(), isError: true }
}

/** After a crash: puts what sub-agents had done on cards, and clears away worktrees that hold nothing more. */
export async function rescueWorktrees(conversation: Conversation): Promise<void> {
  const { id, services } = conversation
  for (const worktree of await listWorktrees(services.store)) {
    if (worktree.job.cause.conversation !== id) continue
    if (!existsSync(worktree.tree)) {
      await worktree.remove().catch((error: unknown) => services.report('remove a worktree', error))
    } else if (!worktree.job.isKept) {
      await handBack(conversation, worktree, { signal: AbortSignal.abort(), isFinished: false })
    }
  }
}
