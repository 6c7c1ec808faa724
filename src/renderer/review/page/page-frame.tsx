import { ArrowLeft, MessageCircleQuestion } from 'lucide-react'
import { lazy, useEffect, useLayoutEffect, useRef, type ReactNode } from 'react'
import { setPanesAside } from '../../app/panes'
import { usePromptInbox } from '../../conversation/prompt-inbox'
import { LayoutButton, useLayout } from '../../diff/layout'
import type ChangesPage from '../../diff/page/changes-page'
import { Badge, Button, Spacer } from '../../ui'
import { handleKey, keysFor, type KeyHandlers } from '../keys'
import { closePage } from './open-page'
import styles from './page.module.css'

/** `lazy` forgets that a component is generic. */
export const LazyChangesPage = lazy(() => import('../../diff/page/changes-page')) as unknown as typeof ChangesPage

interface PageFrameProps {
  title: string
  /** Follows the title. */
  heading?: ReactNode
  tools?: ReactNode
  isAgentWaiting: boolean
  keys: () => KeyHandlers | undefined
  leave: () => void
  children: ReactNode
}

/** A page in the place of the conversation, with all the room that the window has. */
export function PageFrame({ title, heading, tools, isAgentWaiting, keys, leave, children }: PageFrameProps): ReactNode {
  const frame = useRef<HTMLElement>(null)
  const [, toggleLayout] = useLayout()
  useLayoutEffect(setPanesAside, [])
  useLayoutEffect(() => {
    if (!frame.current?.contains(document.activeElement)) frame.current?.focus()
  }, [])
  useEffect(() => usePromptInbox.subscribe(closePage), [])

  return (
    <section
      ref={frame}
      className={styles.page}
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => handleKey(event, { ...keys(), layout: toggleLayout, leave })}
    >
      <header className={styles.top}>
        <Button size="sm" variant="ghost" icon={ArrowLeft} keys={keysFor('leave')} onClick={leave}>
          Conversation
        </Button>
        <h2 className="truncate">{title}</h2>
        {heading}
        <Spacer />
        {isAgentWaiting && (
          <Badge tone="waiting" icon={MessageCircleQuestion} role="status">
            The agent waits for you in the conversation
          </Badge>
        )}
        {tools}
        <LayoutButton keys={keysFor('layout')} />
      </header>
      {children}
    </section>
  )
}
