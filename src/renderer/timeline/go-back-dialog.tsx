import { FilePen, MessageSquare } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Prompt } from '../../shared/conversation'
import type { EntrySummary } from '../../shared/timeline'
import { call, on } from '../core'
import { EmptyState, ErrorState, LoadingState, plural, Segmented, useCommand } from '../ui'
import { announceRestore } from './restore/announce'
import { PlanDialog } from './restore/plan-dialog'
import { PlanFiles } from './restore/plan-files'
import { PlanNotes } from './restore/plan-notes'
import styles from './restore/plan.module.css'
import { usePlan } from './restore/use-plan'

type Scope = 'both' | 'files' | 'conversation'

const SCOPES = [
  { value: 'both', label: 'Files and conversation' },
  { value: 'files', label: 'Files only' },
  { value: 'conversation', label: 'Conversation only' },
] as const

const FILES_UNDONE = 'What the agent changed from this message on is undone. Your own edits stay.'
const MESSAGE_RETURNS = 'The message returns to the message box. What followed it is kept as a conversation of its own.'
const MEANINGS: Record<Scope, string> = {
  both: `${FILES_UNDONE} ${MESSAGE_RETURNS}`,
  files: `${FILES_UNDONE} The conversation stays as it is, and the agent is told.`,
  conversation: MESSAGE_RETURNS,
}

const DRAFT_KEPT: Record<Exclude<Scope, 'conversation'>, string> = {
  both: 'The draft as it is now goes with the earlier branch of the conversation.',
  files: 'The draft as it is now is kept as a discarded one, which you can bring back.',
}

interface GoBackDialogProps {
  conversation: string
  /** The id of the person's message. */
  item: string
  onClose: () => void
  /** Gets the message to edit and send again, or null when only files went back. */
  onDone: (prompt: Prompt | null) => void
}

export function GoBackDialog({ conversation, item, onClose, onDone }: GoBackDialogProps): ReactNode {
  const loaded = useCommand('conversation.previewGoBack', { id: conversation, item })
  const plan = usePlan(loaded.data?.preview, loaded)
  const [preferred, setPreferred] = useState<Scope>('both')
  const inDraft = useCommand('conversation.draftFilesSince', { id: conversation, item })
  const draftFiles = inDraft.data ?? 0
  const leavesProject = loaded.data !== undefined && plan.files.length === 0
  const hasNoFiles = leavesProject && inDraft.data === 0
  const what = hasNoFiles ? 'conversation' : preferred
  const movesFiles = what !== 'conversation' && !(leavesProject && draftFiles > 0)
  const movesDraft = what !== 'conversation' && draftFiles > 0
  const draftOutcome = `${plural(draftFiles, 'file')} of the draft will go back.`
  const request =
    movesFiles && loaded.data ? { kind: 'undo' as const, entries: loaded.data.entries, toMessage: true } : undefined

  function confirm(): void {
    plan.confirm(async (approval) => {
      let restored: EntrySummary | undefined
      const stopListening = on('timeline.entry', ({ entry }) => {
        if (entry.author === 'rewind') restored = entry
      })
      const input = { id: conversation, item, what, ...(movesFiles ? approval : {}) }
      onDone(await call('conversation.goBack', input).finally(stopListening))
      if (restored) announceRestore(restored)
    })
  }

  function body(): ReactNode {
    if (movesDraft && !movesFiles) {
      return (
        <EmptyState icon={FilePen} title="The draft goes back to what it was at this message">
          Your project stays as it is. {DRAFT_KEPT[what]}
        </EmptyState>
      )
    }
    if (!movesFiles) {
      return (
        <EmptyState icon={MessageSquare} title="Your files stay as they are">
          {hasNoFiles ? 'The agent has no changes to undo from this message on.' : 'Only the conversation goes back.'}
          {draftFiles > 0 && ' The draft stays as it is too.'}
        </EmptyState>
      )
    }
    if (loaded.error)
      return <ErrorState title="The files cannot go back" message={loaded.error} onRetry={plan.refresh} />
    if (inDraft.error)
      return <ErrorState title="The draft cannot go back" message={inDraft.error} onRetry={inDraft.reload} />
    if (!request || inDraft.data === undefined)
      return <LoadingState label="Comparing with the files as they are now…" />
    return <PlanFiles plan={plan} request={request} />
  }

  return (
    <PlanDialog
      title="Go back to this message"
      confirmLabel="Go back"
      onConfirm={confirm}
      needsNoFile={what === 'both' || movesDraft}
      otherOutcome={movesDraft ? draftOutcome : undefined}
      {...{ plan, movesFiles, onClose }}
    >
      <div className={styles.scope}>
        <Segmented
          label="What goes back"
          value={what}
          options={SCOPES.map((scope) => ({ ...scope, disabled: hasNoFiles && scope.value !== what }))}
          onChange={setPreferred}
        />
        <p>
          {MEANINGS[what]} {movesDraft && movesFiles && DRAFT_KEPT[what]}
        </p>
      </div>
      <PlanNotes plan={plan} request={request} />
      {body()}
    </PlanDialog>
  )
}
