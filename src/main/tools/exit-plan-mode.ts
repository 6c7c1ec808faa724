import { z } from 'zod'
import { MOST_PLAN_CHARACTERS } from '../../shared/text-limits'
import { UserError } from '../support/errors'
import { paragraphs } from '../text/words'
import type { Tool } from './types'

const input = z.object({ plan: z.string().trim().min(1).max(MOST_PLAN_CHARACTERS).describe('In Markdown.') })

export const exitPlanModeTool = (onApproved: (plan: string) => void): Tool<z.infer<typeof input>> => ({
  name: 'ExitPlanMode',
  // It waits for the calls before it, and nothing starts beside it.
  kind: 'command',
  input,
  description:
    'In plan mode only: shows the person your plan, to comment on, edit and approve. Start with a heading that ' +
    'names the task. Say which files change and how, and how you will check the result.',
  summarise: () => ({ verb: 'Propose a plan' }),
  needs: () => ({}),
  async run({ plan }, { permissions, callId, signal, progress, isPlanning }) {
    if (!isPlanning()) throw new UserError('Plan mode is off, so no plan needs approval. Go on with the work.')
    progress({ plan: { text: plan } })
    const answer = await permissions.ask(callId, { kind: 'plan', plan }, signal)
    signal.throwIfAborted()
    if (answer?.kind !== 'plan') {
      const reason = answer?.kind === 'decline' && answer.reason
      return { content: paragraphs('The plan was shown, and not approved. End your turn.', reason) }
    }

    const { isApproved, text, comments } = answer
    progress({ plan: { text, comments, verdict: isApproved ? 'approved' : 'sent-back', isEdited: text !== plan } })
    if (isApproved) onApproved(text)
    return {
      content: paragraphs(
        isApproved ? 'The person approved the plan.' : 'The person wants the plan changed. Revise it, and call again.',
        text !== plan && `They edited it, and their version counts:\n\n${text}`,
        comments && `Their comments:\n\n${comments}`,
      ),
    }
  },
})
