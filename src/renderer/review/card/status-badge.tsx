import { Check, Undo2 } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import type { ProposalStatus } from '../../../shared/review'
import { Badge } from '../../ui'

const BADGES: Record<ProposalStatus, ComponentProps<typeof Badge>> = {
  waiting: { children: 'Waiting', tone: 'waiting' },
  staged: { children: 'In the draft', tone: 'accent' },
  applied: { children: 'Applied', tone: 'added', icon: Check },
  'partly-applied': { children: 'Partly applied', tone: 'added', title: 'Some of it was dropped or reworded' },
  rejected: { children: 'Rejected' },
  'cancelled-out': { children: 'Cancelled out', title: 'Later edits took it back, so nothing was left to write' },
  reverted: { children: 'Reverted', icon: Undo2 },
  failed: { children: 'Not written', tone: 'danger' },
}

export function StatusBadge({ status }: { status: ProposalStatus }): ReactNode {
  return <Badge {...BADGES[status]} />
}
