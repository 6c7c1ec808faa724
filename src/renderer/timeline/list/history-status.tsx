import prettyBytes from 'pretty-bytes'
import { useState, type ReactNode } from 'react'
import type { HistoryStatus as Status } from '../../../shared/timeline'
import { Callout, counted, plural, useCommand, useCoreEvent } from '../../ui'
import styles from './pane.module.css'

/** The foot of the pane: warnings, and the baseline's progress or the size of history. */
export function HistoryStatus(): ReactNode {
  const { data, error } = useCommand('timeline.status', {})
  const [published, setPublished] = useState<Status>()
  useCoreEvent('timeline.status', ({ status }) => setPublished(status))
  const status = published ?? data
  if (!status) return error && <div className={styles.footer}>{error}</div>
  const { baseline, sizeBytes, limitBytes, warnings } = status

  return (
    <>
      <div className={styles.warnings} role="status">
        {warnings.map((warning) => (
          <Callout key={warning} tone="warning">
            {warning}
          </Callout>
        ))}
      </div>
      {baseline === 'ready' ? (
        <div className={styles.footer} title="Past the limit, the contents of the oldest changes are dropped.">
          History uses {prettyBytes(sizeBytes)} of {prettyBytes(limitBytes)}
        </div>
      ) : (
        <div className={styles.footer} title="Stet keeps a first copy of each file, so that a command can be rewound.">
          {baseline.total > 0
            ? `Saving a first copy: ${counted(baseline.done)} of ${plural(baseline.total, 'file')}`
            : 'Looking for the project’s files…'}
          <progress aria-label="Saving a first copy of the files" value={baseline.done} max={baseline.total || 1} />
        </div>
      )}
    </>
  )
}
