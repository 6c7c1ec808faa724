import pLimit from 'p-limit'
import type { FileDiff } from '../../../shared/diff'
import type { ProposalSummary, ReviewedDiff, ReviewedFile } from '../../../shared/review'
import { call } from '../../core'
import { createAnswers, useAnswer, type Answered, type Question } from './answers'

const underReview = createAnswers<ReviewedDiff>(80)
const settled = createAnswers<FileDiff>(40)
const sinceLook = createAnswers<FileDiff>(40)
const inTurn = pLimit(4)

const diffQuestion = (id: string, { id: file, version }: ReviewedFile): Question<ReviewedDiff> => ({
  name: `${id} ${file}`,
  version,
  ask: () => call('review.diff', { id, file }),
  versionOf: (diff) => diff.version,
})

export const loadDiff = async (id: string, file: ReviewedFile): Promise<ReviewedDiff> =>
  (await underReview.load(diffQuestion(id, file))).answer

export const useDiff = (id: string, file: ReviewedFile | undefined): Answered<ReviewedDiff> =>
  useAnswer(underReview, file ? diffQuestion(id, file) : null, inTurn)

export function useDiffSinceLook(id: string, { id: file, version }: ReviewedFile): Answered<FileDiff> {
  const question = { name: `${id} ${file}`, version, ask: () => call('review.diffSinceLook', { id, file }) }
  return useAnswer(sinceLook, question, inTurn)
}

/** One file of a card that takes no decision. */
export function useProposalDiff({ id, status, entry }: ProposalSummary, path: string | undefined): Answered<FileDiff> {
  const question =
    path === undefined
      ? null
      : { name: `${id} ${path}`, version: `${status} ${entry}`, ask: () => call('review.proposalDiff', { id, path }) }
  return useAnswer(settled, question, inTurn)
}
