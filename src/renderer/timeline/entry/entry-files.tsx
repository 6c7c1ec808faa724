import { ArchiveRestore, FileClock } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { EntryFile, EntrySummary } from '../../../shared/timeline'
import { LayoutButton } from '../../diff/layout'
import { Counts } from '../../diff/line-counts'
import { Badge, Button, FilePath, plural, Spacer, useCommand } from '../../ui'
import { closeDialogs, previewRestore } from '../dialog-store'
import { FileBrowser, FileDetail } from '../files/file-browser'
import browser from '../files/file-browser.module.css'
import { LoadedDiff } from '../files/loaded-diff'
import { showFileHistory } from '../list/filter-store'
import { ChangeIcon } from '../marks'
import { RowGrid } from '../row-grid'
import { shownPath, UNSTORED } from '../wording'
import styles from './entry.module.css'

/** What is compared with the state just before the entry: the state after it, or the present one. */
export type Comparison = 'entry' | 'since'

interface Shown {
  entry: EntrySummary
  comparison: Comparison
  /** Rises whenever the present files change. */
  changes: number
}

interface EntryFilesProps extends Shown {
  files: EntryFile[]
  activePath: string | undefined
  onActivate: (path: string) => void
}

export function EntryFiles({ files, activePath, onActivate, ...shown }: EntryFilesProps): ReactNode {
  const active = files.find((file) => file.path === activePath) ?? files[0]
  // Whoever is on the Compare control keeps the focus when the list is drawn anew.
  const [takesFocus] = useState(() => document.activeElement?.role !== 'radio')
  const list = (
    <>
      <div className={browser.listHeader}>{plural(files.length, 'file')}</div>
      <RowGrid
        label="Files"
        items={files}
        keyOf={(file) => file.path}
        rowHeight={28}
        activeKey={active?.path}
        onActivate={(file) => onActivate(file.path)}
        autoFocus={takesFocus}
      >
        {(file) => (
          <div className={styles.file}>
            <ChangeIcon change={file.change} />
            <FilePath path={shownPath(file)} />
            {file.unstored && <Badge title={UNSTORED}>Not stored</Badge>}
          </div>
        )}
      </RowGrid>
    </>
  )
  return (
    <FileBrowser list={list}>
      {active && <ChangedFile key={`${shown.entry.id} ${shown.comparison} ${active.path}`} file={active} {...shown} />}
    </FileBrowser>
  )
}

function ChangedFile({ entry, comparison, changes, file }: Shown & { file: EntryFile }): ReactNode {
  const { id } = entry
  const { path } = file
  const command = comparison === 'since' ? 'timeline.diffSince' : 'timeline.diff'
  const diff = useCommand(command, { id, path }, comparison === 'since' ? changes : 0)
  const canRestore = !file.unstored && file.change !== 'added'

  function showHistory(): void {
    closeDialogs()
    showFileHistory(path)
  }

  const heading = (
    <>
      {file.movedFrom && <span className="truncate">moved from {file.movedFrom}</span>}
      {diff.data && <Counts counts={diff.data.counts} />}
      <Spacer />
      <Button variant="ghost" size="sm" icon={FileClock} onClick={showHistory}>
        File history
      </Button>
      {canRestore && (
        <Button
          variant={file.change === 'deleted' ? 'secondary' : 'ghost'}
          size="sm"
          icon={ArchiveRestore}
          onClick={() => previewRestore({ kind: 'rewind', entry: id, paths: [path] })}
        >
          Restore file…
        </Button>
      )}
      <LayoutButton />
    </>
  )
  return (
    <FileDetail path={path} heading={heading}>
      <LoadedDiff fill diff={diff} />
    </FileDetail>
  )
}
