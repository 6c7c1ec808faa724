import { useDeferredValue, type ReactNode } from 'react'
import type { ProjectInfo } from '../../shared/app'
import { ProjectChanges } from '../changes/project-changes'
import { LentCommandsOffer } from '../draft/not-applied'
import { GuestNotice } from '../guests/guest-notice'
import { useChosenGuest } from '../guests/guests'
import { ProviderWarning } from '../providers/provider-warning'
import { useOpenPage } from '../review/page/open-page'
import { ReviewPage } from '../review/page/review-page'
import { ReviewBar } from '../review/review-bar'
import { ErrorState, LoadingState } from '../ui'
import styles from './conversation-pane.module.css'
import { loadConversations, useConversations, useCurrentSummary } from './conversations'
import { ConversationDialogs } from './list/conversation-menu'
import { Opening } from './opening'
import { PromptBox } from './prompt/prompt-box'
import { QueuedPrompts } from './prompt/queued-prompts'
import { useComposer } from './prompt/use-composer'
import { Transcript } from './transcript/transcript'
import { useConversationActions } from './use-conversation-actions'

export function ConversationPane({ project }: { project: ProjectInfo }): ReactNode {
  const hasList = useConversations(({ summaries }) => summaries !== undefined)
  // Deferred, the pane's first render is cut into short tasks.
  const isDue = useDeferredValue(hasList)
  const error = useConversations((state) => state.error)
  const summary = useCurrentSummary()
  const composer = useComposer(project.root, summary)
  const guest = useChosenGuest(summary)
  const page = useOpenPage(summary?.id)
  useConversationActions(summary)

  if (error) return <ErrorState message={error} onRetry={() => void loadConversations()} />
  if (!hasList || !isDue) return <LoadingState />

  const opening = <Opening project={project} composer={composer} guest={guest?.title} />
  return (
    <>
      {page && 'review' in page ? (
        <ReviewPage key={page.review} page={page} />
      ) : page ? (
        <ProjectChanges root={project.root} {...{ page, composer }} />
      ) : summary ? (
        <Transcript key={summary.id} summary={summary} empty={opening} />
      ) : (
        opening
      )}
      <div className={styles.dock} hidden={page !== undefined}>
        {guest && <GuestNotice guest={guest} isNew={!summary} />}
        {composer.choices && !project.isDemo && !guest && (
          <ProviderWarning {...composer.choices} usage={summary?.usage} />
        )}
        {summary && <LentCommandsOffer conversation={summary.id} />}
        {summary && <ReviewBar key={summary.id} conversation={summary.id} />}
        {summary && <QueuedPrompts summary={summary} />}
        <PromptBox summary={summary} composer={composer} />
      </div>
      <ConversationDialogs />
    </>
  )
}
