import type { Publish } from '../../shared/contract'
import type { Answer, Question } from '../../shared/question'
import type { ProjectSettings } from '../settings/types'
import { UserError } from '../support/errors'
import type { Unsubscribe } from '../support/listeners'
import { createConversationPermissions, type ConversationPermissions, type Grants } from './conversation-permissions'
import { Questions } from './questions'

export interface Permissions {
  forConversation(conversation: string): ConversationPermissions
  /** If a rule cannot be saved, this rejects and the question stays open. */
  answer(id: string, answer: Answer): Promise<void>
  open(): Question[]
  /** The listener is told the conversation whose questions changed. */
  onChange(listener: (conversation: string) => void): Unsubscribe
}

export function createPermissions({ settings, publish }: { settings: ProjectSettings; publish: Publish }): Permissions {
  const questions = new Questions(publish)
  const grantsByConversation = new Map<string, Grants>()

  return {
    forConversation(conversation) {
      const grants = grantsByConversation.get(conversation) ?? {
        commands: new Set(),
        paths: new Set(),
        mcpTools: new Set(),
      }
      grantsByConversation.set(conversation, grants)
      return createConversationPermissions({ conversation, grants, questions, settings })
    },
    async answer(id, answer) {
      const { subject } = questions.get(id)
      if (answer.kind === 'allow' && answer.scope === 'always') {
        const rule = 'suggestedRule' in subject ? subject.suggestedRule : undefined
        if (!rule) throw new UserError('No rule can be saved for this. Allow it once, or for this conversation.')
        await settings.saveAllowRule(rule)
      }
      questions.answer(id, answer)
    },
    open: () => questions.list(),
    onChange: questions.changes.add,
  }
}
