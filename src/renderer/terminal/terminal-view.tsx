import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { TerminalInfo } from '../../shared/terminal'
import { useIsPaneOpen } from '../app/panes'
import { TerminalBanner } from '../draft/terminal-banner'
import { ErrorState, messageOf, usePreference } from '../ui'
import { token } from './colours'
import type { Emulator } from './emulator'
import { FindBar } from './find-bar'
import { FONT_SIZE } from './metrics'
import { useTerminals } from './store'
import styles from './terminal.module.css'
import { SCREEN_READER_PREFERENCE, useEmulatorActions } from './use-emulator-actions'

/** xterm measures its font once, so the font must be there first. */
async function loadEmulator(): Promise<typeof import('./emulator')> {
  const font = document.fonts.load(`${FONT_SIZE}px ${token('--font-mono')}`)
  await Promise.allSettled([font, import('./emulator')])
  return import('./emulator')
}

function ActiveTools({ id, emulator }: { id: string; emulator: Emulator }): ReactNode {
  const [findRequests, setFindRequests] = useState(0)
  const request = useTerminals((state) => state.request)
  const isOpen = useIsPaneOpen('terminal')
  const [screenReaderMode] = usePreference(SCREEN_READER_PREFERENCE, false)
  const { terminal } = emulator
  useEmulatorActions(id, terminal, () => setFindRequests((count) => count + 1))

  useEffect(() => {
    Object.assign(terminal.options, { screenReaderMode })
  }, [terminal, screenReaderMode])

  useEffect(() => {
    if (request?.id !== id || !isOpen) return
    useTerminals.setState({ request: undefined })
    terminal.focus()
    if (request.text) terminal.paste(request.text)
  }, [request, id, isOpen, terminal])

  function closeFind(): void {
    setFindRequests(0)
    terminal.focus()
  }

  return findRequests > 0 && <FindBar emulator={emulator} focusRequests={findRequests} onClose={closeFind} />
}

/** One tab's terminal. It is drawn when it is first shown, and then kept, with its scroll position. */
export function TerminalView({ info, isActive }: { info: TerminalInfo; isActive: boolean }): ReactNode {
  const { id, exitCode, draft } = info
  const isPaneOpen = useIsPaneOpen('terminal')
  const host = useRef<HTMLDivElement>(null)
  const [emulator, setEmulator] = useState<Emulator>()
  const [error, setError] = useState<string>()
  const [wasShown, setWasShown] = useState(isActive)
  if (isActive && !wasShown) setWasShown(true)

  useEffect(() => {
    if (!wasShown) return
    let isMounted = true
    let unmount: (() => void) | undefined
    loadEmulator()
      .then(({ mountEmulator }) => {
        if (isMounted && host.current) unmount = mountEmulator(id, host.current, setEmulator)
      })
      .catch((failure: unknown) => setError(messageOf(failure)))
    return () => {
      isMounted = false
      unmount?.()
    }
  }, [id, wasShown])

  return (
    <div className={styles.view} hidden={!isActive}>
      {draft && <TerminalBanner draft={draft} isLive={isActive && isPaneOpen} />}
      {error ? <ErrorState message={error} /> : <div ref={host} className={styles.host} />}
      {exitCode !== undefined && (
        <p className={styles.ended} role="status">
          Ended with exit status {exitCode}
        </p>
      )}
      {isActive && emulator && <ActiveTools id={id} emulator={emulator} />}
    </div>
  )
}
