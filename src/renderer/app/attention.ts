import { useEffect } from 'react'
import type { ProjectInfo } from '../../shared/app'
import type { ConversationSummary } from '../../shared/conversation'
import { selectConversation, useConversations, useCurrentSummary, useSummaries } from '../conversation/conversations'
import { call } from '../core'
import { showError, useCoreEvent } from '../ui'

const mayNotify = (): boolean => 'Notification' in window && Notification.permission === 'granted'

/** A browser asks the person, and only in answer to something that they did. */
export function askToNotify(): void {
  if ('Notification' in window && Notification.permission === 'default') {
    Notification.requestPermission().catch(showError)
  }
}

/** In a draft the agent carries on past its edits, so they call for the person once it has finished. */
function finishesDraft(before: ConversationSummary | undefined, now: ConversationSummary): boolean {
  const wasBusy = before !== undefined && before.activity.kind !== 'idle'
  return wasBusy && now.activity.kind === 'idle' && now.mode === 'draft' && now.waiting > 0
}

function notify(id: string, projectName: string): void {
  const summary = useConversations.getState().summaries?.get(id)
  if (!summary || document.hasFocus() || !mayNotify()) return
  // With a tag, a newer notification takes the place of the conversation's last.
  const notification = new Notification(`A decision waits in ${projectName}`, { body: summary.title, tag: id })
  notification.addEventListener('click', () => {
    window.focus()
    call('app.raise', {}).catch(showError)
    selectConversation(id)
  })
  window.addEventListener('focus', () => notification.close(), { once: true })
}

/** Keeps the window's title current, and notifies when a decision waits while the window is not in front. */
export function useAttention(project: ProjectInfo): void {
  const title = useCurrentSummary()?.title
  const waiting = useSummaries().reduce((sum, summary) => sum + summary.waiting, 0)

  useEffect(() => {
    const parts = [title, project.name, 'Stet'].filter(Boolean)
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${parts.join(' – ')}`
    return () => {
      document.title = 'Stet'
    }
  }, [title, project.name, waiting])

  useCoreEvent('question.asked', ({ question }) => notify(question.conversation, project.name))
  useCoreEvent('review.proposal', ({ proposal }) => {
    if (proposal.status === 'waiting') notify(proposal.conversation, project.name)
  })
  useEffect(
    () =>
      useConversations.subscribe((now, before) => {
        for (const [id, summary] of now.summaries ?? []) {
          if (finishesDraft(before.summaries?.get(id), summary)) notify(id, project.name)
        }
      }),
    [project.name],
  )
}
