import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui'

interface RejectButtonProps {
  isRejected: boolean
  onChange: (choice: { keep: boolean }) => void
  children: ReactNode
}

/** Pressed while its part of the change is rejected. */
export function RejectButton({ isRejected, onChange, children }: RejectButtonProps): ReactNode {
  return (
    <Button
      size="sm"
      variant={isRejected ? 'danger' : 'ghost'}
      icon={X}
      aria-pressed={isRejected}
      onClick={() => onChange({ keep: isRejected })}
    >
      {children}
    </Button>
  )
}
