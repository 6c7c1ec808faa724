import { useConversations } from '../conversation/conversations'
import { openPage, type PageOfChanges } from '../review/page/open-page'

export function openChanges(at: Omit<PageOfChanges, 'conversation'> = {}): void {
  openPage({ conversation: useConversations.getState().current ?? undefined, ...at })
}
