import type { Publish } from '../../shared/contract'
import type { Answer, Question } from '../../shared/question'
import type { ProjectSettings } from '../settings/types'
import type { Store } from '../store/store'
import { UserError } from '../support/errors'
import type { Unsubscribe } from '../support/listeners'
import { createConversationPermissions, type ConversationPermissions } from './conversation-permissions'
import { Grants } from './grants'
import { Questions } from './questions'

export interface Permissions {
  forConversation(conversation: string): ConversationPermissions
  /** If a rule cannot be saved, this rejects and the question stays open. */
  answer(id: string, answer: Answer): Promise<void>
  open(): Question[]
  forget(conversation: string): void
  /** The listener is told the conversation whose questions changed. */
  onChange(listener: (conversation: string) => void): Unsubscribe
}

export function createPermissions(options: {
  store: Pick<Store, 'db'>
  settings: ProjectSettings
  publish: Publish
}): Permissions {
  const { store, settings, publish } = options
  const questions = new Questions(publish)
  const grants = new Grants(store.db)

  return {
    forConversation: (conversation) => createConversationPermissions({ conversation, grants, questions, settings }),
    forget: (conversation) => grants.forget(conversation),
    async answer(id, answer) {
      const { subject } = questions.get(id)
      if (answer.kind === 'allow' && (answer.scope === 'project' || answer.scope === 'everywhere')) {
        const rule = 'suggestedRule' in subject ? subject.suggestedRule : undefined
        if (!rule) throw new UserError('No rule can be saved for this. Allow it once, or for this conversation.')
        await settings.saveAllowRule(rule, answer.scope)
      }
      questions.answer(id, answer)
    },
    open: () => questions.list(),
    onChange: questions.changes.add,
  }
}
