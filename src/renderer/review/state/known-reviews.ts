import type { CommandOutput } from '../../../shared/contract'
import type { ProposalSummary, ReviewedFile, ReviewEvent, ReviewSummary } from '../../../shared/review'

/** What the core has told the window. Each is by id, oldest first. */
export interface KnownReviews {
  proposals: ReadonlyMap<string, ProposalSummary>
  reviews: ReadonlyMap<string, ReviewSummary>
  /** Of the open reviews that were asked for, sorted by path. */
  files: ReadonlyMap<string, ReviewedFile[]>
}

export const NOTHING_KNOWN: KnownReviews = { proposals: new Map(), reviews: new Map(), files: new Map() }

const byPath = (a: ReviewedFile, b: ReviewedFile): number =>
  a.path === b.path ? a.id - b.id : a.path < b.path ? -1 : 1

function replaced<Item extends { id: string; conversation: string }>(
  known: ReadonlyMap<string, Item>,
  conversation: string,
  items: Item[],
): Map<string, Item> {
  const others = [...known.values()].filter((item) => item.conversation !== conversation)
  return new Map([...others, ...items].map((item) => [item.id, item]))
}

export function withList(known: KnownReviews, conversation: string, list: CommandOutput<'review.list'>): KnownReviews {
  const reviews = replaced(known.reviews, conversation, list.reviews)
  return {
    proposals: replaced(known.proposals, conversation, list.proposals),
    reviews,
    files: new Map([...known.files].filter(([id]) => reviews.get(id)?.status === 'open')),
  }
}

function withReview(known: KnownReviews, review: ReviewSummary, own: ReviewedFile[] | undefined): KnownReviews {
  const files = new Map(known.files)
  if (own && review.status === 'open') files.set(review.id, own)
  else files.delete(review.id)
  return { ...known, reviews: new Map(known.reviews).set(review.id, review), files }
}

export const withOpened = (known: KnownReviews, { review, files }: CommandOutput<'review.open'>): KnownReviews =>
  withReview(known, review, files.toSorted(byPath))

export function withEvent(known: KnownReviews, event: Exclude<ReviewEvent, { type: 'review.outdated' }>): KnownReviews {
  if (event.type === 'review.proposal') {
    return { ...known, proposals: new Map(known.proposals).set(event.proposal.id, event.proposal) }
  }
  const files = known.files.get(event.review.id)
  const gone = new Set([...event.removed, ...event.files.map(({ id }) => id)])
  if (!files || gone.size === 0) return withReview(known, event.review, files)
  return withReview(known, event.review, [...files.filter(({ id }) => !gone.has(id)), ...event.files].sort(byPath))
}
