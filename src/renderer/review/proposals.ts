import { useEffect } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { ProposalSummary } from '../../shared/review'
import { call, on } from '../core'
import { showError } from '../ui'
import { forgetDraft } from './use-draft'

/** By conversation, oldest first. A conversation is listed once, and events keep it current. */
const useStore = create<Record<string, ProposalSummary[]>>(() => ({}))
const listed = new Set<string>()

function merge(conversation: string, change: (known: ProposalSummary[]) => ProposalSummary[]): void {
  useStore.setState((all) => {
    const byId = new Map(change(all[conversation] ?? []).map((proposal) => [proposal.id, proposal]))
    return { [conversation]: [...byId.values()] }
  })
}

on('review.proposal', ({ proposal }) => {
  const { id, conversation } = proposal
  merge(conversation, (known) => [...known, proposal])
  if (isPending(proposal)) return
  forgetDraft(id)
  const isBatchSettled = !useStore.getState()[conversation]?.some(({ status }) => status === 'staged')
  if (isBatchSettled && listed.has(conversation)) forgetDraft(conversation)
})

on('conversation.deleted', ({ id }) => {
  for (const proposal of useStore.getState()[id] ?? []) forgetDraft(proposal.id)
  forgetDraft(id)
  merge(id, () => [])
})

async function list(conversation: string): Promise<void> {
  if (listed.has(conversation)) return
  listed.add(conversation)
  const before = useStore.getState()[conversation] ?? []
  try {
    const proposals = await call('review.list', { conversation })
    // An event that came while the list was on its way is the newer word.
    merge(conversation, (known) => [...proposals, ...known.filter((proposal) => !before.includes(proposal))])
  } catch (error) {
    listed.delete(conversation)
    showError(error)
  }
}

export function useProposals(conversation: string, matches: (proposal: ProposalSummary) => boolean): ProposalSummary[] {
  useEffect(() => void list(conversation), [conversation])
  return useStore(useShallow((all) => all[conversation]?.filter(matches) ?? []))
}

export const isPending = ({ status }: ProposalSummary): boolean => status === 'waiting' || status === 'staged'
