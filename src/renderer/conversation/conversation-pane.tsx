import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProjectInfo } from '../../shared/app'
import { runAction } from '../actions'
import { useAppState } from '../app/app-state'
import { Logo } from '../app/logo'
import { useOpenPage } from '../review/page/open-page'
import { ReviewPage } from '../review/page/review-page'
import { ReviewBar } from '../review/review-bar'
import { Button, Callout, ErrorState, Kbd, LoadingState } from '../ui'
import styles from './conversation-pane.module.css'
import { loadConversations, useConversations, useCurrentSummary } from './conversations'
import { ConversationDialogs } from './list/conversation-menu'
import { PromptBox } from './prompt/prompt-box'
import { QueuedPrompts } from './prompt/queued-prompts'
import { useComposer, type Composer } from './prompt/use-composer'
import { Transcript } from './transcript/transcript'
import { useConversationActions } from './use-conversation-actions'

const DEMO_PROMPT = 'Raise the production timeout to 60 seconds.'

function Opening({ project, composer }: { project: ProjectInfo; composer: Composer }): ReactNode {
  function startDemo(): void {
    composer.sendText(DEMO_PROMPT)
    runAction('prompt.focus')
  }

  return (
    <div className={styles.opening}>
      <div className={styles.logo} aria-hidden>
        <Logo />
      </div>
      {project.isDemo ? (
        <>
          <h2>Watch one edit from start to finish</h2>
          <p>The replies follow a script. The files, the terminal and the timeline are real.</p>
          <Button className={styles.suggestion} onClick={startDemo}>
            {DEMO_PROMPT}
            <ArrowRight />
          </Button>
        </>
      ) : (
        <>
          <h2>What should change in {project.name}?</h2>
          <p>Every change goes on the timeline, and can be taken back.</p>
          <ul className={styles.tips}>
            <li>
              <Kbd keys="@" /> Attach a file
            </li>
            <li>
              <Kbd keys="$mod+K" /> Commands
            </li>
            <li>
              <Kbd keys="Control+Backquote" /> Terminal
            </li>
          </ul>
        </>
      )}
    </div>
  )
}

function MissingKey(): ReactNode {
  const add = (
    <Button size="sm" onClick={() => runAction('key.open')}>
      Add a key
    </Button>
  )
  return (
    <Callout tone="warning" action={add}>
      The agent needs an Anthropic API key.
    </Callout>
  )
}

export function ConversationPane({ project }: { project: ProjectInfo }): ReactNode {
  const { key } = useAppState()
  const isLoaded = useConversations(({ summaries }) => summaries !== undefined)
  const error = useConversations((state) => state.error)
  const summary = useCurrentSummary()
  const composer = useComposer(project.root, summary)
  const page = useOpenPage(summary?.id)
  useConversationActions(summary)

  if (error) return <ErrorState message={error} onRetry={() => void loadConversations()} />
  if (!isLoaded) return <LoadingState />

  const opening = <Opening project={project} composer={composer} />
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
        {key.source === null && !project.isDemo && <MissingKey />}
        {summary && <ReviewBar key={summary.id} conversation={summary.id} />}
        {summary && <QueuedPrompts summary={summary} />}
        <PromptBox summary={summary} composer={composer} />
      </div>
      <ConversationDialogs />
    </>
  )
}
