import { useEffect } from 'react'
import type { LineComment, ReviewSummary } from '../../../shared/review'
import { call } from '../../core'
import { linesOn } from '../../diff/places'
import { getPreference, setPreference, usePreference } from '../../ui'
import { sectionIn } from '../sections'
import { inOrder } from './commands'
import { loadDiff } from './diffs'
import { filesOf, summaryOf, useProposals } from './store'
import { setUnsavedEdit, type UnsavedEdit } from './unsaved-edit'

/** What version 0.1 kept as a preference, under a proposal's id or, for a draft, its conversation's. */
interface EarlierChoices {
  rejectedHunks: string[]
  rejectedFiles: string[]
  comments: (LineComment & { path: string })[]
  reason: string
  editing?: UnsavedEdit
}

const earlierName = (owner: string): string => `review.draft.${owner}`
const warningName = (review: string): string => `review.chooseAgain.${review}`
const earlierOf = (owner: string): EarlierChoices | null =>
  getPreference<EarlierChoices | null>(earlierName(owner), null)

/** Answers whether the comment's line is still where it was. */
async function placeComment(
  id: string,
  { path, quote, ...comment }: EarlierChoices['comments'][number],
): Promise<boolean> {
  const file = filesOf(id).find((other) => other.path === path)
  if (!file) return false
  if (file.comments.some((other) => other.id === comment.id)) return true
  const diff = await loadDiff(id, file)
  const section = sectionIn(diff, comment.cellId)
  if (!section || linesOn(comment.side, section.text)[comment.line - 1] !== quote) return false
  await call('review.addComment', { id, file: file.id, version: diff.version, comment })
  return true
}

async function handOver(id: string, owner: string): Promise<void> {
  const earlier = earlierOf(owner)
  if (!earlier) return
  const { rejectedHunks, rejectedFiles, comments, editing } = earlier
  // The ids of the hunks mean nothing now, so only the person can reject them again.
  if (rejectedHunks.length + rejectedFiles.length > 0) setPreference(warningName(id), true)
  const remarks = [earlier.reason]
  for (const comment of comments.filter(({ text }) => text.trim() !== '')) {
    if (!(await placeComment(id, comment))) remarks.push(`${comment.path}, at "${comment.quote}": ${comment.text}`)
  }
  const stored = summaryOf(id)?.reason ?? ''
  const added = remarks.filter((remark) => !stored.includes(remark))
  if (added.length > 0) await call('review.setReason', { id, reason: [stored, ...added].join(' ').trim() })
  if (editing) setUnsavedEdit(id, { ...editing, file: filesOf(id).find(({ path }) => path === editing.path)?.id })
  setPreference(earlierName(owner), null)
}

/** Hands them to the core, once. Answers whether the person has to choose again before they accept. */
export function useEarlierChoices({ id, kind, conversation }: ReviewSummary): boolean {
  const cards = useProposals(conversation, ({ review }) => review === id)
  const owners = [...(kind === 'draft' ? [conversation] : []), ...cards.map((card) => card.id)].filter(earlierOf)
  const [isWarned] = usePreference(warningName(id), false)
  const waiting = owners.join(' ')
  useEffect(() => {
    for (const owner of waiting.split(' ').filter(Boolean)) void inOrder(id, () => handOver(id, owner))
  }, [id, waiting])
  return isWarned || owners.map(earlierOf).some((one) => one && one.rejectedHunks.length + one.rejectedFiles.length > 0)
}

export const dismissEarlierChoices = (review: string): void => setPreference(warningName(review), null)
