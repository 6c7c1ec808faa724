import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Kbd } from './kbd'
import styles from './popup.module.css'

interface TooltipProps {
  content: ReactNode
  keys?: string
  children: ReactElement
}

export function Tooltip({ content, keys, children }: TooltipProps): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger
        asChild
        onFocus={(event) => {
          // Focus handed over by a dialog or a menu would open a tooltip that then swallows Escape.
          if (!event.relatedTarget || !event.currentTarget.matches(':focus-visible')) event.preventDefault()
        }}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {content}
          {keys && <Kbd keys={keys} plain />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
