import type { KeyboardEvent, ReactNode } from 'react'
import { Button, counted, Dialog } from '../../ui'
import browser from '../files/file-browser.module.css'
import styles from './plan.module.css'
import type { Plan } from './use-plan'

interface PlanDialogProps {
  title: string
  description?: string
  plan: Plan
  /** False when confirming leaves all files as they are. */
  movesFiles: boolean
  /** What confirming does apart from the project's files. */
  otherOutcome?: string
  /** Confirming does something even when no file is ticked. */
  needsNoFile?: boolean
  confirmLabel: string
  onConfirm: () => void
  onClose: () => void
  children: ReactNode
}

/** The frame of a preview. Beside its buttons it says what confirming does to the files. */
export function PlanDialog({
  plan,
  movesFiles,
  otherOutcome,
  needsNoFile = false,
  confirmLabel,
  onConfirm,
  ...dialog
}: PlanDialogProps): ReactNode {
  const canConfirm =
    !movesFiles || plan.canConfirm || (needsNoFile && plan.preview !== undefined && plan.chosen.length === 0)
  const leftAlone = plan.files.length - plan.chosen.length

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    event.stopPropagation()
    if (canConfirm && !plan.isBusy && !event.repeat) onConfirm()
  }

  return (
    <Dialog
      className={browser.dialog}
      flush
      onKeyDown={onKeyDown}
      footer={
        <>
          <p className={styles.outcome} role="status">
            {movesFiles ? plan.preview && plan.outcome : !otherOutcome && 'No file will change.'} {otherOutcome}{' '}
            {movesFiles && plan.canConfirm && (
              <span>
                {leftAlone > 0 && `${counted(leftAlone)} left alone. `}
                {plan.canBeUndone && 'You can undo this afterwards.'}
              </span>
            )}
          </p>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button variant="primary" keys="$mod+Enter" busy={plan.isBusy} disabled={!canConfirm} onClick={onConfirm}>
            {confirmLabel}
          </Button>
        </>
      }
      {...dialog}
    />
  )
}
