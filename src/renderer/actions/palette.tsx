import { Command, defaultFilter } from 'cmdk'
import { Dialog } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { Kbd, Modal, showError } from '../ui'
import { byGroup } from './groups'
import styles from './palette.module.css'
import { bindingsOf, useRegistry, type Action } from './registry'

interface PaletteProps {
  /** Conversations and projects to jump to, offered after the actions. */
  places: Action[]
  onClose: () => void
}

/** Letters scattered over a long title score below this, and are noise. */
const LEAST_SCORE = 0.05

/** Best match first. */
function matching(entries: Action[], query: string): Action[] {
  return entries
    .map((entry) => ({ entry, score: defaultFilter(entry.title, query, [entry.group]) }))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry)
}

export function Palette({ places, onClose }: PaletteProps): ReactNode {
  const { actions } = useRegistry()
  const [opener] = useState(document.activeElement)
  const [query, setQuery] = useState('')
  const entries = [...actions.filter(({ id, enabled }) => enabled && id !== 'palette.open'), ...places]

  function choose(entry: Action): void {
    // The action runs as it would from its shortcut: with the palette gone and the focus back in place.
    flushSync(onClose)
    if (opener instanceof HTMLElement) opener.focus()
    new Promise((resolve) => resolve(entry.run())).catch(showError)
  }

  const row = (entry: Action): ReactNode => {
    const [keys] = bindingsOf(entry)
    return (
      <Command.Item key={entry.id} className={styles.item} value={entry.id} onSelect={() => choose(entry)}>
        <span className="truncate">{entry.title}</span>
        <span className={styles.group}>{query && entry.group}</span>
        {keys && <Kbd keys={keys} />}
      </Command.Item>
    )
  }

  return (
    <Modal className={styles.palette} aria-describedby={undefined} onClose={onClose}>
      <Dialog.Title className="visually-hidden">Command palette</Dialog.Title>
      <Command className={styles.command} label="Search commands" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          className={styles.input}
          placeholder="Type a command or a conversation's title…"
          value={query}
          onValueChange={setQuery}
        />
        <Command.Empty className={styles.empty}>No command matches.</Command.Empty>
        <Command.List className={styles.list} label="Commands">
          {query.trim()
            ? matching(entries, query.trim()).map(row)
            : byGroup(entries).map(([group, members]) => (
                <Command.Group key={group} heading={group}>
                  {members.map(row)}
                </Command.Group>
              ))}
        </Command.List>
      </Command>
    </Modal>
  )
}
