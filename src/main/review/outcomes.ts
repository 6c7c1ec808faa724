// What the agent hears of a review that is settled: as the answer to its call or, when none waits, as a notice.
import { paragraphs } from '../text/words'
import { keptChanges } from './file-list'
import type { FileUnderReview } from './file/file-under-review'
import type { Review } from './records'
import type { ProposalOutcome } from './types'

export function outcomeOf({ status, decision }: Review, files: FileUnderReview[]): ProposalOutcome {
  const { isAltered = false, report = '', subject = 'change' } = decision ?? {}
  switch (status) {
    case 'open':
      return { kind: 'awaiting' }
    case 'applied':
      return { kind: 'applied', changes: keptChanges(files), altered: isAltered, report }
    case 'failed':
      return {
        kind: 'failed',
        report: decision ? `The person accepted the change, but the write failed. ${report}` : 'It was not written.',
      }
    default:
      return {
        kind: 'rejected',
        report: paragraphs(`The person rejected this ${subject}. Nothing was written.`, report),
      }
  }
}

export function noticeOf({ kind, status, decision }: Review): string | undefined {
  if (!decision || status === 'cancelled-out' || (kind !== 'card' && status === 'failed')) return undefined
  const { isAltered, report, subject } = decision
  const ofCard = {
    applied: `was accepted by the person${isAltered ? ' with changes' : ''} and written.`,
    failed: 'was accepted by the person, but the write failed.',
  }
  if (kind === 'card') {
    const fate =
      status === 'applied' || status === 'failed' ? ofCard[status] : 'was rejected by the person. Nothing was written.'
    return paragraphs(`Your ${subject}, which was awaiting review, ${fate}`, report)
  }
  const lead =
    status === 'applied'
      ? `The person applied your draft${isAltered ? ', with changes. What they kept' : '. It'} is now in the project: ${subject}.`
      : `The person rejected your draft (${subject}). Nothing of it was written, and it is gone from your files.`
  return paragraphs(lead, report)
}
