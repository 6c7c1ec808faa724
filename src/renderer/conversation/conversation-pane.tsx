import type { ReactNode } from 'react'
import type { ProjectInfo } from '../../shared/app'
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
  const isLoaded = useConversations(({ summaries }) => summaries !== undefined)
  const error = useConversations((state) => state.error)
  const summary = useCurrentSummary()
  const composer = useComposer(project.root, summary)
  const guest = useChosenGuest(summary)
  const page = useOpenPage(summary?.id)
  useConversationActions(summary)

  if (error) return <ErrorState message={error} onRetry={() => void loadConversations()} />
  if (!isLoaded) return <LoadingState />

  const opening = <Opening project={project} composer={composer} guest={guest?.title} />
  return (
    <>
      {page ? (
        <ReviewPage key={page.review} page={page} />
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
