import type { ISearchOptions, ISearchResultChangeEvent } from '@xterm/addon-search'
import { ArrowDown, ArrowUp, CaseSensitive, X } from 'lucide-react'
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { IconButton, isComposing, TextField } from '../ui'
import { token } from './colours'
import type { Emulator } from './emulator'
import styles from './terminal.module.css'

function searchOptions(caseSensitive: boolean): ISearchOptions {
  const [fill, mark] = [token('--waiting-border'), token('--accent-text')]
  return {
    caseSensitive,
    decorations: {
      matchBackground: fill,
      matchOverviewRuler: fill,
      activeMatchBorder: mark,
      activeMatchColorOverviewRuler: mark,
    },
  }
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No matches'
  // Past its limit the search stops counting, and gives no index.
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`
}

interface FindBarProps {
  emulator: Emulator
  /** Each new value puts the focus back in the field. */
  focusRequests: number
  onClose: () => void
}

/** Searches upward from the newest output. */
export function FindBar({ emulator: { search, terminal }, focusRequests, onClose }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [query, setQuery] = useState(() => terminal.getSelection().split('\n')[0] ?? '')
  const [matchCase, setMatchCase] = useState(false)
  const [found, setFound] = useState<ISearchResultChangeEvent>()

  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [focusRequests])

  useEffect(() => {
    const listening = search.onDidChangeResults(setFound)
    // A search goes on from the selection, so each letter typed would otherwise skip a match.
    terminal.clearSelection()
    search.findPrevious(query, searchOptions(matchCase))
    return () => {
      listening.dispose()
      search.clearDecorations()
    }
  }, [search, terminal, query, matchCase])

  const step = (direction: 'findPrevious' | 'findNext'): void => void search[direction](query, searchOptions(matchCase))

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    if (event.key === 'Escape') {
      event.stopPropagation()
      onClose()
    }
    if (event.key === 'Enter' && event.target === field.current) step(event.shiftKey ? 'findNext' : 'findPrevious')
  }

  return (
    <div className={styles.find} role="search" aria-label="Terminal" onKeyDown={onKeyDown}>
      <TextField
        ref={field}
        className={styles.findField}
        label="Find in terminal"
        placeholder="Find"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <span className={styles.findCount} role="status">
        {query && found && describe(found)}
      </span>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={matchCase}
        onClick={() => setMatchCase(!matchCase)}
      />
      <IconButton icon={ArrowUp} label="Earlier match" keys="Enter" onClick={() => step('findPrevious')} />
      <IconButton icon={ArrowDown} label="Later match" keys="Shift+Enter" onClick={() => step('findNext')} />
      <IconButton icon={X} label="Close find" keys="Escape" onClick={onClose} />
    </div>
  )
}
