import type { Choice, ReviewedFile, ReviewSummary } from '../../../shared/review'
import { call } from '../../core'
import { messageOf } from '../../ui'
import { arrivedRevision, asOwnChoice } from './own-revisions'
import { summaryOf } from './store'
import { changeView, viewOf, type Verdict } from './view'

/** By review: the last step that was asked for. */
const lastSteps = new Map<string, Promise<unknown>>()

/**
 * Does what the person asked for after all that they asked for before, so each step finds the last one's result.
 * It answers whether the step succeeded. A refusal is shown on the review.
 */
export function inOrder(id: string, step: () => Promise<unknown> | void): Promise<boolean> {
  if (viewOf(id).refusal !== undefined) changeView(id, { refusal: undefined })
  const done = (lastSteps.get(id) ?? Promise.resolve()).then(step).then(
    () => true,
    (error: unknown) => {
      changeView(id, { refusal: messageOf(error), refusals: viewOf(id).refusals + 1 })
      return false
    },
  )
  lastSteps.set(id, done)
  return done
}

export const sendChoice = (id: string, file: number, choice: Choice): Promise<void> =>
  asOwnChoice(id, file, () => call('review.choose', { id, file, choice }))

export const sendTick = (id: string, { id: file, version }: ReviewedFile, isTicked: boolean): Promise<void> =>
  asOwnChoice(id, file, () => call('review.tick', { id, file, version, isTicked }))

const isAccepting = (verdict: Verdict): boolean => verdict === 'accept' || verdict === 'accept-rest'

/**
 * `drawn` is the review as the person saw it. Only their own choices since then carry the decision further.
 * It answers whether the core took the decision.
 */
export async function decide(drawn: ReviewSummary, verdict: Verdict): Promise<boolean> {
  const { id } = drawn
  if (viewOf(id).isDeciding) return false
  const arrived = arrivedRevision(drawn)
  const { refusals } = viewOf(id)
  let isTaken = false
  changeView(id, { isDeciding: verdict })
  await inOrder(id, async () => {
    const now = summaryOf(id) ?? drawn
    // After a refused choice, Accept would write what the person meant to leave out.
    if (viewOf(id).refusals !== refusals || (isAccepting(verdict) && now.obstacle)) return
    const revision = arrivedRevision(now) === arrived ? now.revision : drawn.revision
    if (verdict === 'request-changes') {
      await call('draft.requestChanges', { id, revision })
    } else {
      await call('review.decide', {
        id,
        revision,
        verdict: verdict === 'reject' ? 'reject' : 'accept',
        acceptRestOfTurn: verdict === 'accept-rest',
      })
    }
    isTaken = true
  })
  changeView(id, { isDeciding: undefined })
  return isTaken
}
