import { Bot, SquareTerminal, X } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import type { TerminalInfo } from '../../shared/terminal'
import { Badge } from '../ui'
import { neighbourId, showTerminal } from './actions'
import { PANEL_ID } from './metrics'
import { activate } from './store'
import styles from './terminal.module.css'

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 }

export const tabIdOf = (id: string): string => `terminal-tab-${id}`

interface TabStripProps {
  terminals: TerminalInfo[]
  activeId: string | undefined
  onClose: (terminal: TerminalInfo) => void
}

export function TabStrip({ terminals, activeId, onClose }: TabStripProps): ReactNode {
  const activeTab = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    const tab = activeTab.current
    tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth })
  }, [activeId])

  function onKeyDown(event: KeyboardEvent, terminal: TerminalInfo): void {
    if (event.key === 'Delete') onClose(terminal)
    const step = STEPS[event.key]
    const next = step && neighbourId(step)
    if (!next) return
    activate(next)
    document.getElementById(tabIdOf(next))?.focus()
  }

  return (
    <div className={styles.tabs} role="tablist" aria-label="Terminals">
      {terminals.map((terminal) => {
        const { id, kind, title, running = title, exitCode } = terminal
        const isActive = id === activeId
        return (
          <button
            key={id}
            ref={isActive ? activeTab : undefined}
            id={tabIdOf(id)}
            type="button"
            role="tab"
            className={styles.tab}
            title={kind === 'background' ? `Started by the agent: ${title}` : running}
            tabIndex={isActive ? 0 : -1}
            aria-selected={isActive}
            aria-controls={PANEL_ID}
            aria-keyshortcuts="Delete"
            data-ended={exitCode !== undefined || undefined}
            onClick={() => showTerminal(id)}
            onAuxClick={(event) => event.button === 1 && onClose(terminal)}
            onKeyDown={(event) => onKeyDown(event, terminal)}
          >
            {kind === 'background' ? <Bot /> : <SquareTerminal />}
            <span className="truncate">{running}</span>
            {terminal.draft && <Badge tone="accent">Draft</Badge>}
            {/* A tab cannot hold a button, so this is for the mouse. The keyboard has Delete, and the menu. */}
            <span
              className={styles.closeTab}
              title="Close terminal"
              aria-hidden
              onClick={(event) => {
                event.stopPropagation()
                onClose(terminal)
              }}
            >
              <X />
            </span>
          </button>
        )
      })}
    </div>
  )
}
