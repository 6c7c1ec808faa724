import { SquareTerminal } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { TerminalInfo } from '../../shared/terminal'
import { useAction, useKeyHints } from '../actions'
import { useIsPaneOpen } from '../app/panes'
import { QUESTION_KEYS } from '../commands/keys'
import { call } from '../core'
import { Button, Dialog, EmptyState, ErrorState, LoadingState, PaneHeader, showError } from '../ui'
import { neighbourId, newTerminal, showTerminal, startShell } from './actions'
import { KEYS } from './keys'
import { PANEL_ID } from './metrics'
import { activeOf, followTerminals, isBusy, useTerminals } from './store'
import { tabIdOf, TabStrip } from './tab-strip'
import { TerminalView } from './terminal-view'
import styles from './terminal.module.css'
import { Toolbar } from './toolbar'
import { GROUP } from './use-emulator-actions'

const KEY_HINTS = [
  { title: 'Copy', group: GROUP, keys: KEYS.copy },
  { title: 'Paste', group: GROUP, keys: KEYS.paste },
  // This pane is always there, so it lists the keys of questions, which come and go.
  ...Object.values(QUESTION_KEYS),
]

const close = (id: string): void => void call('terminal.close', { id }).catch(showError)

function switchTab(step: number): void {
  const id = neighbourId(step)
  if (id) showTerminal(id)
}

/** A project gets a shell when its pane is first seen. It does not take the focus. */
function useFirstShell(isLoaded: boolean): void {
  const isOpen = useIsPaneOpen('terminal')
  const isDone = useRef(false)
  useEffect(() => {
    // Read afresh: the first render after a change of project still sees the last project's terminals.
    const { terminals, isStarting, error } = useTerminals.getState()
    if (!terminals || !isOpen || isDone.current) return
    isDone.current = true
    if (terminals.length === 0 && !isStarting && !error) void startShell()
  }, [isLoaded, isOpen])
}

function NoTerminal(): ReactNode {
  const { terminals, isStarting, error } = useTerminals()
  if (error) return <ErrorState title="The terminal could not start" message={error} onRetry={() => newTerminal()} />
  if (!terminals || isStarting) return <LoadingState label="Starting your shell…" />
  const action = <Button onClick={() => newTerminal()}>New terminal</Button>
  return (
    <EmptyState icon={SquareTerminal} title="No terminal is open" action={action}>
      Files that you change here go on the timeline, and the agent is told.
    </EmptyState>
  )
}

function ConfirmClose({ terminal, onDone }: { terminal: TerminalInfo; onDone: () => void }): ReactNode {
  function confirm(): void {
    close(terminal.id)
    onDone()
  }
  const footer = (
    <>
      <Button onClick={onDone}>Cancel</Button>
      <Button variant="danger" onClick={confirm}>
        End it and close
      </Button>
    </>
  )
  return (
    <Dialog title="Close this terminal?" description="It is still running:" size="sm" footer={footer} onClose={onDone}>
      <pre className={styles.stillRunning}>{terminal.running ?? terminal.title}</pre>
    </Dialog>
  )
}

export function TerminalPane(): ReactNode {
  const terminals = useTerminals((state) => state.terminals)
  const active = useTerminals(activeOf)
  const [closing, setClosing] = useState<TerminalInfo>()
  useEffect(() => followTerminals(), [])
  useFirstShell(terminals !== undefined)

  const askToClose = (terminal: TerminalInfo): void => (isBusy(terminal) ? setClosing(terminal) : close(terminal.id))
  const withTab = { group: GROUP, enabled: active !== undefined }
  useAction({ id: 'terminal.new', title: 'New terminal', group: GROUP, keys: KEYS.create, run: () => newTerminal() })
  useAction({ id: 'terminal.close', title: 'Close terminal', ...withTab, run: () => active && askToClose(active) })
  useAction({ id: 'terminal.next', title: 'Next terminal', ...withTab, keys: KEYS.next, run: () => switchTab(1) })
  useAction({
    id: 'terminal.previous',
    title: 'Previous terminal',
    ...withTab,
    keys: KEYS.previous,
    run: () => switchTab(-1),
  })
  useKeyHints(KEY_HINTS)

  const tabs = active && terminals && <TabStrip terminals={terminals} activeId={active.id} onClose={askToClose} />
  return (
    <div className={styles.pane}>
      <PaneHeader title={tabs ?? 'Terminal'}>
        <Toolbar hasTerminal={active !== undefined} />
      </PaneHeader>
      <div
        id={PANEL_ID}
        className={styles.panel}
        role={active && 'tabpanel'}
        aria-labelledby={active && tabIdOf(active.id)}
      >
        {terminals?.map((info) => (
          <TerminalView key={info.id} info={info} isActive={info === active} />
        ))}
        {!active && <NoTerminal />}
      </div>
      {closing && <ConfirmClose terminal={closing} onDone={() => setClosing(undefined)} />}
    </div>
  )
}
