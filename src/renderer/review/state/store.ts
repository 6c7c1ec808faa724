import { useEffect, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { ProposalSummary, ReviewedFile, ReviewSummary } from '../../../shared/review'
import { call, on } from '../../core'
import { createProjectStore, onProjectChange } from '../../shown-project'
import { messageOf, showError } from '../../ui'
import { NOTHING_KNOWN, withEvent, withList, withOpened, type KnownReviews } from './known-reviews'

type Change = Parameters<typeof withEvent>[1]

/** A conversation is listed once and a review opened once. Events keep them current. */
const useKnown = createProjectStore<KnownReviews>(() => NOTHING_KNOWN)
const listed = new Set<string>()
/** For each answer that is on its way, the events that came meanwhile. They are the newer word. */
const overtaking = new Set<Change[]>()

async function takeAnswer<Answer>(
  asked: Promise<Answer>,
  add: (known: KnownReviews, answer: Answer) => KnownReviews,
): Promise<void> {
  const events: Change[] = []
  overtaking.add(events)
  const answer = await asked.finally(() => overtaking.delete(events))
  useKnown.setState((known) => events.reduce(withEvent, add(known, answer)))
}

const open = (id: string): Promise<void> => takeAnswer(call('review.open', { id }), withOpened)

async function list(conversation: string): Promise<void> {
  listed.add(conversation)
  try {
    await takeAnswer(call('review.list', { conversation }), (known, answer) => withList(known, conversation, answer))
    const opened = [...useKnown.getState().files.keys()].filter((id) => summaryOf(id)?.conversation === conversation)
    await Promise.all(opened.map(open))
  } catch (error) {
    listed.delete(conversation)
    showError(error)
  }
}

function takeEvent(event: Change): void {
  for (const events of overtaking) events.push(event)
  useKnown.setState((known) => withEvent(known, event))
}

onProjectChange(() => listed.clear())
on('review.proposal', takeEvent)
on('review.changed', takeEvent)
on('review.outdated', ({ conversation }) => listed.has(conversation) && void list(conversation))
on('conversation.deleted', ({ id }) => {
  listed.delete(id)
  useKnown.setState((known) => withList(known, id, { proposals: [], reviews: [] }))
})

function useListed<Item extends { conversation: string }>(
  conversation: string,
  all: (known: KnownReviews) => ReadonlyMap<string, Item>,
  matches: (item: Item) => boolean,
): Item[] {
  useEffect(() => {
    if (!listed.has(conversation)) void list(conversation)
  }, [conversation])
  return useKnown(
    useShallow((known) =>
      [...all(known).values()].filter((item) => item.conversation === conversation && matches(item)),
    ),
  )
}

export const useProposals = (conversation: string, matches: (card: ProposalSummary) => boolean): ProposalSummary[] =>
  useListed(conversation, ({ proposals }) => proposals, matches)

export const useReviews = (conversation: string, matches: (review: ReviewSummary) => boolean): ReviewSummary[] =>
  useListed(conversation, ({ reviews }) => reviews, matches)

export const summaryOf = (id: string): ReviewSummary | undefined => useKnown.getState().reviews.get(id)
export const filesOf = (id: string): ReviewedFile[] => useKnown.getState().files.get(id) ?? []

export interface OpenReview {
  summary: ReviewSummary
  files: ReviewedFile[]
}

/** A null id loads nothing. */
export function useOpenReview(id: string | null): { opened?: OpenReview; error?: string; retry: () => void } {
  const summary = useKnown(({ reviews }) => (id === null ? undefined : reviews.get(id)))
  const files = useKnown((known) => (id === null ? undefined : known.files.get(id)))
  const [error, setError] = useState<string>()
  const isMissing = !files && (summary?.status ?? 'open') === 'open' && error === undefined
  useEffect(() => {
    if (id !== null && isMissing) open(id).catch((failure: unknown) => setError(messageOf(failure)))
  }, [id, isMissing])
  return { opened: summary && files && { summary, files }, error, retry: () => setError(undefined) }
}
