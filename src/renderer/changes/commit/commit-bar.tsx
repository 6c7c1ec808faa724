import { CircleAlert, GitCommitHorizontal, GitMerge, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { whyNoCommit, type ChosenFile, type GitHead } from '../../../shared/git'
import { CommandOutput } from '../../commands/command-output'
import { Strip } from '../../diff/notes'
import { Button, IconButton, plural, Tooltip } from '../../ui'
import styles from '../changes.module.css'
import { commit, dismissProblem, stopCommit, useCommitting, useMessage } from './committing'
import { COMMIT_KEYS, MessageField } from './message-field'

interface CommitBarProps {
  head: GitHead
  chosen: ChosenFile[]
  refocus: () => void
}

export function CommitBar({ head, chosen, refocus }: CommitBarProps): ReactNode {
  const { isRunning, output, problem } = useCommitting()
  const [message] = useMessage()
  const obstacle = whyNoCommit(head)
  const content = chosen.length > 0 ? { files: chosen } : undefined
  const isReady = content !== undefined && message.trim() !== '' && !obstacle

  function onCommit(): void {
    if (!isReady || isRunning) return
    refocus()
    void commit(content, message)
  }
  function dismiss(): void {
    refocus()
    dismissProblem()
  }

  return (
    <>
      {obstacle && (
        <Strip icon={GitMerge} tone="warning">
          {obstacle}
        </Strip>
      )}
      {problem && (
        <Strip
          icon={CircleAlert}
          tone="danger"
          role="alert"
          action={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}
        >
          {problem}
        </Strip>
      )}
      {output.trim() !== '' && <CommandOutput text={output} />}
      <div className={styles.commit}>
        <MessageField {...{ content, onCommit }} onLeave={refocus} />
        {isRunning && <Button onClick={stopCommit}>Stop</Button>}
        <Tooltip content={`Commit to ${head.branch ?? 'the detached HEAD'}, with its hooks`} keys={COMMIT_KEYS}>
          <Button variant="primary" icon={GitCommitHorizontal} busy={isRunning} disabled={!isReady} onClick={onCommit}>
            {content ? `Commit ${plural(chosen.length, 'file')}` : 'Commit'}
          </Button>
        </Tooltip>
      </div>
    </>
  )
}
