import { Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { CommandEntries } from '../../shared/timeline'
import { Badge, Button, plural, Spacer, useCommand, useCoreEvent } from '../ui'
import styles from './cards.module.css'
import { previewRestore } from './dialog-store'
import { InlineFiles, MOST_LISTED } from './files/inline-files'
import { AMBIGUOUS } from './wording'

const MORE_AT_A_TIME = 50
const REVERTED = { wholly: 'Reverted', partly: 'Partly reverted' }
const CHANGED_BACK = 'Every file ended as it began. The timeline has the states between.'

/** The files that a command changed, as the last part of its card. */
export function CommandFiles({ of }: { of: CommandEntries }): ReactNode {
  const [fileLimit, setFileLimit] = useState(MOST_LISTED)
  const { data: changes, error, reload } = useCommand('timeline.commandChanges', { of, fileLimit })
  useCoreEvent('timeline.entry', ({ entry: { author, firstId } }) => {
    const hasGrown = firstId !== undefined && firstId <= (changes?.id ?? 0)
    if (author === 'rewind' || hasGrown || (['command', 'outside'].includes(author) && 'run' in of)) reload()
  })
  if (!changes) {
    const isExpected = 'ids' in of || error !== undefined
    return isExpected && <div className={styles.changes}>{error ?? 'Changed files'}</div>
  }

  const { entries, fileCount, ambiguous, mayBeOthers, reverted } = changes
  const files = plural(fileCount, 'file')
  const heading = mayBeOthers ? `${files} changed while it ran` : `Changed ${files}`
  const revert = (): void => previewRestore({ kind: 'undo', entries, skipsUndone: true })
  const showMore = (): void => setFileLimit(fileLimit + MORE_AT_A_TIME)
  return (
    <div role="group" aria-label="Changed files">
      <div className={styles.changes}>
        {fileCount > 0 ? heading : CHANGED_BACK}
        {ambiguous && <Badge title={AMBIGUOUS}>Cause unclear</Badge>}
        {reverted && <Badge icon={Undo2}>{REVERTED[reverted]}</Badge>}
        <Spacer />
        {fileCount > 0 && reverted !== 'wholly' && (
          <Button variant="ghost" size="sm" icon={Undo2} onClick={revert}>
            Revert
          </Button>
        )}
      </div>
      <InlineFiles entry={changes} mostListed={fileLimit} onShowMore={entries.length > 1 ? showMore : undefined} />
    </div>
  )
}
