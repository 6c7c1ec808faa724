import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { Group, Panel, Separator, usePanelRef, type GroupProps } from 'react-resizable-panels'
import { ErrorState, getPreference, messageOf, setPreference } from '../ui'
import { ErrorBoundary } from './error-boundary'
import styles from './pane-layout.module.css'
import { hidePane, showPane, useIsPaneOpen, type Pane } from './panes'

const PANES = {
  conversations: { label: 'Conversations', size: 232, minSize: 180, maxSize: '35%' },
  timeline: { label: 'Timeline', size: 300, minSize: 240, maxSize: '50%' },
  terminal: { label: 'Terminal', minSize: 100, maxSize: '85%' },
}

/** In pixels. Until the person sets it, the terminal takes a share that suits the window. */
function sizeOf(pane: Pane): number {
  const usual = pane === 'terminal' ? Math.round(innerHeight * 0.26) : PANES[pane].size
  return getPreference(`pane.${pane}.size`, usual)
}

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
  const { label, minSize, maxSize } = PANES[pane]
  const isOpen = useIsPaneOpen(pane)
  const panel = usePanelRef()
  const [firstSize] = useState(isOpen ? sizeOf(pane) : 0)
  const wasOpen = useRef(isOpen)

  useLayoutEffect(() => {
    if (wasOpen.current === isOpen) return
    wasOpen.current = isOpen
    if (isOpen) panel.current?.resize(sizeOf(pane))
    else panel.current?.collapse()
  }, [isOpen, pane, panel])

  return (
    <Panel
      id={pane}
      panelRef={panel}
      defaultSize={firstSize}
      groupResizeBehavior="preserve-pixel-size"
      collapsible
      {...{ minSize, maxSize }}
    >
      <section className={styles[pane]} aria-label={label} inert={!isOpen}>
        <Guarded>{children}</Guarded>
      </section>
    </Panel>
  )
}

function Divider({ pane }: { pane: Pane }): ReactNode {
  return <Separator className={styles.divider} aria-label={`Resize the ${pane} pane`} disableDoubleClick />
}

/** Remembers the sizes that the person gives to `panes`. */
function RememberedGroup({ panes, ...rest }: GroupProps & { panes: Pane[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const before = useRef<Record<string, number>>({})
  const remember: GroupProps['onLayoutChanged'] = (layout, { isUserInteraction }) => {
    const resized = panes.filter((pane) => layout[pane] !== before.current[pane])
    before.current = layout
    if (!isUserInteraction || !element.current) return
    const whole = rest.orientation === 'vertical' ? element.current.offsetHeight : element.current.offsetWidth
    for (const pane of resized) {
      const size = Math.round(((layout[pane] ?? 0) * (whole - panes.length)) / 100)
      if (size === 0) {
        hidePane(pane)
      } else {
        setPreference(`pane.${pane}.size`, size)
        showPane(pane)
      }
    }
  }
  return <Group elementRef={element} onLayoutChanged={remember} {...rest} />
}

export function PaneLayout({ children, ...content }: Record<Pane | 'children', ReactNode>): ReactNode {
  return (
    <main className={styles.layout}>
      <RememberedGroup panes={['conversations', 'timeline']}>
        <CollapsiblePane pane="conversations">{content.conversations}</CollapsiblePane>
        <Divider pane="conversations" />
        <Panel id="middle" minSize={380}>
          <RememberedGroup panes={['terminal']} orientation="vertical">
            <Panel id="conversation" minSize={160}>
              <div className={styles.conversation}>
                <Guarded>{children}</Guarded>
              </div>
            </Panel>
            <Divider pane="terminal" />
            <CollapsiblePane pane="terminal">{content.terminal}</CollapsiblePane>
          </RememberedGroup>
        </Panel>
        <Divider pane="timeline" />
        <CollapsiblePane pane="timeline">{content.timeline}</CollapsiblePane>
      </RememberedGroup>
    </main>
  )
}
