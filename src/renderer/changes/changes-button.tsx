import { FileDiff, GitBranch } from 'lucide-react'
import type { ReactNode } from 'react'
import { shortCommit, type GitHead } from '../../shared/git'
import { useAction } from '../actions'
import { Button, Spinner, Tooltip } from '../ui'
import styles from './changes.module.css'
import { useCommitting } from './commit/committing'
import { useGit } from './git-state'
import { openChanges } from './open-changes'

const KEYS = '$mod+Shift+KeyG'

const nameOf = ({ branch, commit, operation }: GitHead): string =>
  `${branch ?? `detached at ${shortCommit(commit ?? '')}`}${operation ? ` (${operation})` : ''}`

/** The branch and the way to the Changes page, for the title bar. */
export function ChangesButton(): ReactNode {
  const head = useGit()?.head
  const isCommitting = useCommitting(({ isRunning }) => isRunning)
  const open = (): void => openChanges()
  const title = head ? 'Show the changes, and commit' : 'Show the changes'
  useAction({ id: 'changes.open', title, group: 'Review', keys: KEYS, run: open })
  return (
    <>
      {head && (
        <span className={styles.branch} title={nameOf(head)}>
          <GitBranch role="img" aria-label="Branch" />
          <span className="truncate">{nameOf(head)}</span>
        </span>
      )}
      <Tooltip content={title} keys={KEYS}>
        <Button size="sm" variant="ghost" onClick={open}>
          {isCommitting ? <Spinner /> : <FileDiff />}
          {isCommitting ? 'Committing…' : 'Changes'}
        </Button>
      </Tooltip>
    </>
  )
}
