import type { ReactNode } from 'react'
import { ProposalCard } from './card/proposal-card'
import { useProposals } from './state/store'

interface CallProposalProps {
  conversation: string
  callId: string
  /** Shown when the call proposed nothing. */
  fallback: ReactNode
}

export function CallProposal({ conversation, callId, fallback }: CallProposalProps): ReactNode {
  const proposals = useProposals(conversation, (proposal) => proposal.callId === callId)
  if (proposals.length === 0) return fallback
  return proposals.map((proposal) => <ProposalCard key={proposal.id} proposal={proposal} />)
}
