import type { ReactNode, Ref, RefObject } from 'react'
import { useLayout } from '../../diff/layout'
import { Dialog, isTyping } from '../../ui'
import { handleKey, type KeyHandlers } from '../keys'

interface ReviewDialogProps {
  ref: Ref<HTMLDivElement>
  title: string
  keys: RefObject<(() => KeyHandlers) | null>
  onClose: () => void
  children: ReactNode
}

export function ReviewDialog({ keys, ...rest }: ReviewDialogProps): ReactNode {
  const [, toggleLayout] = useLayout()
  return (
    <Dialog
      size="full"
      flush
      onEscapeKeyDown={(event) => isTyping(event) && event.preventDefault()}
      onKeyDown={(event) => handleKey(event, { ...keys.current?.(), layout: toggleLayout })}
      {...rest}
    />
  )
}
