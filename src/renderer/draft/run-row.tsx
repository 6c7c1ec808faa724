import { ChevronDown, ChevronRight, RotateCw } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { DraftRun } from '../../shared/draft'
import { CommandOutput } from '../commands/command-output'
import { Button, shortTime, useCommand } from '../ui'
import styles from './draft.module.css'
import { RunStamp } from './run-stamp'

const OUTPUT_POLL_MS = 700

function Output({ draft, run }: { draft: string; run: DraftRun }): ReactNode {
  const { data, error, loading, reload } = useCommand('draft.output', { id: draft, run: run.id }, run.status)
  const isRunning = run.status === 'running'
  useEffect(() => {
    if (!isRunning || loading) return
    const timer = setTimeout(reload, OUTPUT_POLL_MS)
    return () => clearTimeout(timer)
  }, [isRunning, loading, reload])
  if (data?.trim()) return <CommandOutput text={data} />
  const nothing = isRunning ? 'It has printed nothing yet.' : 'It printed nothing.'
  return <p className={styles.noOutput}>{error ?? (data === undefined ? 'Loading…' : nothing)}</p>
}

interface RunRowProps {
  draft: string
  run: DraftRun
  isCompared: boolean
  onCheck: () => void
  onStop: () => void
}

export function RunRow({ draft, run, isCompared, onCheck, onStop }: RunRowProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false)
  const isRunning = run.status === 'running'
  return (
    <li>
      <div className={styles.run}>
        <button type="button" className={styles.unfold} aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <RunStamp {...{ run, isCompared }} />{' '}
          {!isRunning && !run.current && (
            <span className={`${styles.why} truncate`} title={run.whyStale}>
              {run.whyStale}
            </span>
          )}{' '}
          <span className={styles.when}>
            {shortTime(run.time)} · Output {isOpen ? <ChevronDown /> : <ChevronRight />}
          </span>
        </button>
        {(!isRunning || run.kind === 'check') && (
          <Button
            className={styles.check}
            size="sm"
            variant={run.current && !isRunning ? 'ghost' : 'secondary'}
            icon={isRunning ? undefined : RotateCw}
            aria-label={`${isRunning ? 'Stop' : 'Check'} ${run.command}`}
            // Stop takes the place of Check, and so would get the second half of a double click.
            onClick={({ detail: clicks }) => clicks < 2 && (isRunning ? onStop() : onCheck())}
          >
            {isRunning ? 'Stop' : 'Check'}
          </Button>
        )}
      </div>
      {isOpen && <Output {...{ draft, run }} />}
    </li>
  )
}
