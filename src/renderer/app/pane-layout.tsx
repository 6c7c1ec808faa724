import { useMemo, type ReactNode } from 'react'
import { Panel, Separator } from 'react-resizable-panels'
import { ErrorState, messageOf } from '../ui'
import { ErrorBoundary } from './error-boundary'
import styles from './pane-layout.module.css'
import { useIsPaneOpen, type Pane } from './panes'
import { LEAST, Split } from './split'

const LABELS = { conversations: 'Conversations', timeline: 'Timeline', terminal: 'Terminal' }

function Guarded({ children }: { children: ReactNode }): ReactNode {
  return (
    <ErrorBoundary
      fallback={(error, retry) => (
        <ErrorState title="This pane ran into a problem" message={messageOf(error)} onRetry={retry} />
      )}
    >
      {children}
    </ErrorBoundary>
  )
}

/** Its content stays mounted while it is collapsed, and so keeps its state and its actions. */
function CollapsiblePane({ pane, children }: { pane: Pane; children: ReactNode }): ReactNode {
  const isOpen = useIsPaneOpen(pane)
  return (
    <Panel
      id={pane}
      minSize={LEAST[pane]}
      groupResizeBehavior={pane === 'terminal' ? 'preserve-relative-size' : 'preserve-pixel-size'}
      collapsible
    >
      <section className={styles[pane]} aria-label={LABELS[pane]} inert={!isOpen}>
        <Guarded>{children}</Guarded>
      </section>
    </Panel>
  )
}

function Divider({ pane }: { pane: Pane }): ReactNode {
  return <Separator className={styles.divider} aria-label={`Resize the ${pane} pane`} disableDoubleClick />
}

export function PaneLayout({ children, ...content }: Record<Pane | 'children', ReactNode>): ReactNode {
  const conversations = useIsPaneOpen('conversations')
  const timeline = useIsPaneOpen('timeline')
  const terminal = useIsPaneOpen('terminal')
  const sides = useMemo(() => ({ conversations, timeline }), [conversations, timeline])
  const below = useMemo(() => ({ terminal }), [terminal])
  return (
    <main className={styles.layout}>
      <Split orientation="horizontal" open={sides} rest="middle">
        <CollapsiblePane pane="conversations">{content.conversations}</CollapsiblePane>
        <Divider pane="conversations" />
        <Panel id="middle" minSize={LEAST.middle}>
          <Split orientation="vertical" open={below} rest="conversation">
            <Panel id="conversation" minSize={LEAST.conversation}>
              <div className={styles.conversation}>
                <Guarded>{children}</Guarded>
              </div>
            </Panel>
            <Divider pane="terminal" />
            <CollapsiblePane pane="terminal">{content.terminal}</CollapsiblePane>
          </Split>
        </Panel>
        <Divider pane="timeline" />
        <CollapsiblePane pane="timeline">{content.timeline}</CollapsiblePane>
      </Split>
    </main>
  )
}
