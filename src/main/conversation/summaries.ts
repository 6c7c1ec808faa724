import type { Publish } from '../../shared/contract'
import type { Activity, ConversationSummary } from '../../shared/conversation'
import { titleOfGuest } from '../guests/guest'
import type { Permissions } from '../permissions/permissions'
import type { Providers } from '../providers/providers'
import type { Reviews } from '../review/reviews'
import type { Database } from '../store/store'
import { openOutbox } from './log/outbox'
import type { StoredConversation } from './log/state'
import { providerOf } from './model-choice'

export const IDLE: Activity = { kind: 'idle' }

/** A conversation as the list shows it. */
export class Summaries {
  constructor(
    private readonly db: Database,
    private readonly reviews: Pick<Reviews, 'waitingCount'>,
    private readonly permissions: Pick<Permissions, 'open'>,
    private readonly providers: Providers,
    private readonly publishEvent: Publish,
  ) {}

  of({ id, updatedAt, state }: StoredConversation, activity = IDLE): ConversationSummary {
    const { title = 'New conversation', mode, model, effort, guest } = state
    const { contextLimit, isContextAssumed } = this.providers.get(state.provider).traitsOf(model)
    const questions = this.permissions.open().filter(({ conversation }) => conversation === id)
    return {
      id,
      title,
      updatedAt,
      activity,
      waiting: this.reviews.waitingCount(id) + questions.length,
      mode: guest ? 'draft' : mode,
      isPlanning: !guest && state.isPlanning === true,
      guest: guest && {
        name: guest.name,
        title: titleOfGuest(guest.name),
        choices: guest.choices,
        context: guest.context,
      },
      provider: providerOf(state),
      model,
      effort,
      usage: { ...state.usage, contextLimit, ...(isContextAssumed && { isLimitAssumed: true }) },
      queued: openOutbox(this.db, id).queued(),
    }
  }

  publish(stored: StoredConversation, activity?: Activity): void {
    this.publishEvent({ type: 'conversation.changed', summary: this.of(stored, activity) })
  }
}
