import type { ConversationSummary } from '../../shared/conversation'
import { runAction, useAction } from '../actions'
import { useAppState } from '../app/app-state'
import { call } from '../core'
import { newDraftTerminal } from '../terminal/actions'
import { selectConversation, useSummaries } from './conversations'
import { askTo, exportConversation } from './list/conversation-menu'

const group = 'Conversation'

export function useConversationActions(summary: ConversationSummary | undefined): void {
  const { host } = useAppState()
  const all = useSummaries()
  const isBusy = summary !== undefined && summary.activity.kind !== 'idle'
  const enabled = summary !== undefined

  function step(by: number): void {
    const next = all[all.findIndex(({ id }) => id === summary?.id) + by]
    if (next) selectConversation(next.id)
  }

  useAction({
    id: 'conversation.new',
    title: 'New conversation',
    group,
    // A browser keeps Ctrl+N for itself.
    keys: host === 'desktop' ? ['$mod+Shift+O', '$mod+N'] : '$mod+Shift+O',
    run() {
      selectConversation(null)
      runAction('prompt.focus')
    },
  })
  useAction({
    id: 'conversation.stop',
    title: 'Stop the agent',
    group,
    keys: '$mod+Period',
    enabled: isBusy,
    run: () => summary && call('conversation.stop', { id: summary.id }),
  })
  useAction({ id: 'conversation.next', title: 'Next conversation', group, keys: 'Alt+ArrowDown', run: () => step(1) })
  useAction({
    id: 'conversation.previous',
    title: 'Previous conversation',
    group,
    keys: 'Alt+ArrowUp',
    run: () => step(-1),
  })
  useAction({
    id: 'conversation.compact',
    title: 'Compact the conversation',
    group,
    enabled: enabled && !isBusy && !summary?.guest,
    run: () => summary && call('conversation.compact', { id: summary.id }),
  })
  useAction({
    id: 'draft.terminal',
    title: 'Open a terminal in the draft',
    group: 'Terminal',
    enabled,
    run: () => summary && newDraftTerminal(summary.id),
  })
  useAction({
    id: 'conversation.rename',
    title: 'Rename the conversation…',
    group,
    enabled,
    run: () => summary && askTo('rename', summary),
  })
  useAction({
    id: 'conversation.export',
    title: 'Export as Markdown',
    group,
    enabled,
    run: () => summary && exportConversation(summary.id),
  })
  useAction({
    id: 'conversation.delete',
    title: 'Delete the conversation…',
    group,
    enabled,
    run: () => summary && askTo('delete', summary),
  })
}
