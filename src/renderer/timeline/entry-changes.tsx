import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge, Button, plural, Spacer } from '../ui'
import styles from './cards.module.css'
import { previewRestore } from './dialog-store'
import { InlineFiles } from './files/inline-files'
import { useEntrySummary } from './use-entry-summary'
import { AMBIGUOUS } from './wording'

/** The files that a command changed, as the last part of its card. */
export function EntryChanges({ entry: id }: { entry: number }): ReactNode {
  const { entry, error } = useEntrySummary(id)

  return (
    <div role="group" aria-label="Changed files">
      <div className={styles.changes}>
        {entry ? `Changed ${plural(entry.fileCount, 'file')}` : (error ?? 'Changed files')}
        {entry?.ambiguous && <Badge title={AMBIGUOUS}>Cause unclear</Badge>}
        {entry?.undoneBy && <Badge icon={Undo2}>Reverted</Badge>}
        {entry?.isPartlyUndone && <Badge icon={Undo2}>Partly reverted</Badge>}
        <Spacer />
        {entry && !entry.undoneBy && (
          <Button
            variant="ghost"
            size="sm"
            icon={Undo2}
            onClick={() => previewRestore({ kind: 'undo', entries: [id] })}
          >
            Revert
          </Button>
        )}
      </div>
      {entry && <InlineFiles entry={entry} />}
    </div>
  )
}
