import { useMemo } from 'react'
import { create } from 'zustand'
import type { ConversationSummary } from '../../shared/conversation'
import { call, on } from '../core'
import { getPreference, messageOf, setPreference } from '../ui'

interface Conversations {
  root?: string
  /** Undefined until the list has loaded. */
  summaries?: Map<string, ConversationSummary>
  error?: string
  /** Null is a new conversation. The core hears of it with its first prompt, so none is ever left empty. */
  current: string | null
}

/** The conversations of the open project. */
export const useConversations = create<Conversations>(() => ({ current: null }))

const NEW = 'new'
const choiceName = (root: string | undefined): string => `conversation.current.${root}`

export function selectConversation(id: string | null): void {
  useConversations.setState({ current: id })
  setPreference(choiceName(useConversations.getState().root), id ?? NEW)
}

function rememberSummary(summary: ConversationSummary): void {
  useConversations.setState(({ summaries }) => ({
    summaries: summaries && new Map(summaries).set(summary.id, summary),
  }))
}

function forget(id: string): void {
  const summaries = new Map(useConversations.getState().summaries)
  summaries.delete(id)
  if (useConversations.getState().current === id) selectConversation(null)
  useConversations.setState({ summaries })
}

export async function loadConversations(): Promise<void> {
  const { root } = useConversations.getState()
  const loaded = await call('conversation.list', {}).then(
    (list) => {
      const chosen = getPreference<string>(choiceName(root), '')
      const current = chosen === NEW ? undefined : (list.find(({ id }) => id === chosen) ?? list[0])
      const summaries = new Map(list.map((summary) => [summary.id, summary]))
      return { summaries, current: current?.id ?? null, error: undefined }
    },
    (error: unknown) => ({ error: messageOf(error) }),
  )
  if (useConversations.getState().root === root) useConversations.setState(loaded)
}

/** Keeps the store current for one project, and gives the function that empties it again. */
export function followConversations(root: string): () => void {
  useConversations.setState({ root })
  const stops = [
    on('conversation.changed', ({ summary }) => rememberSummary(summary)),
    on('conversation.deleted', ({ id }) => forget(id)),
  ]
  void loadConversations()
  return () => {
    stops.forEach((stop) => stop())
    useConversations.setState({ current: null }, true)
  }
}

/** Newest first. */
export function useSummaries(): ConversationSummary[] {
  const summaries = useConversations((state) => state.summaries)
  return useMemo(
    () => [...(summaries?.values() ?? [])].sort((a, b) => b.updatedAt.localeCompare(a.updatedAt)),
    [summaries],
  )
}

export function useCurrentSummary(): ConversationSummary | undefined {
  return useConversations(({ summaries, current }) => (current === null ? undefined : summaries?.get(current)))
}
