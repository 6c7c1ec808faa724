import { FileDiff } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import type { CommandChanges } from '../../shared/timeline'
import { FileIcon } from '../review/file/file-title'
import { createProjectStore } from '../shown-project'
import { Button, counted, plural, useCommand, useCoreEvent } from '../ui'
import styles from './changes.module.css'
import { openChanges } from './open-changes'

const MOST_NAMED = 6

/** By message. A row that is scrolled back to has its old height at once. */
const useKnown = createProjectStore<Record<string, CommandChanges | null>>(() => ({}))

interface TurnFilesProps {
  conversation: string
  /** The message that began the turn, and the one that began the next. */
  item: string
  next: string | undefined
}

/** What a turn changed in the project, at its end. */
export function TurnFiles({ conversation, item, next }: TurnFilesProps): ReactNode {
  const { data, error, reload } = useCommand('changes.ofTurn', { conversation, item, next })
  // A card or a draft can be applied after its turn has ended.
  useCoreEvent('timeline.entry', ({ entry }) => next === undefined && entry.author !== 'outside' && reload())
  useEffect(() => {
    if (data !== undefined) useKnown.setState({ [item]: data })
  }, [item, data])
  const changes = useKnown((known) => known[item])
  if (!changes) return error && <div className={styles.turn}>This turn’s files could not be listed. {error}</div>

  const open = (path?: string): void => openChanges({ since: { kind: 'message', conversation, item }, path })
  const named = changes.files.slice(0, MOST_NAMED)
  return (
    <div className={styles.turn} role="group" aria-label="Files of this turn">
      <Button size="sm" icon={FileDiff} onClick={() => open()}>
        {plural(changes.fileCount, 'file')} in this turn
      </Button>
      {named.map((file) => (
        <Button key={file.path} size="sm" variant="ghost" title={file.path} onClick={() => open(file.path)}>
          <FileIcon file={file} />
          <span className="truncate">{file.path.slice(file.path.lastIndexOf('/') + 1)}</span>
        </Button>
      ))}
      {changes.fileCount > named.length && <span>and {counted(changes.fileCount - named.length)} more</span>}
    </div>
  )
}
