import type { Handlers } from '../../../shared/command'
import type { conversationCommands } from '../../../shared/conversation'
import type { Conversations } from '../../conversation/conversations'

export function conversationHandlers(conversations: Conversations): Handlers<typeof conversationCommands> {
  return {
    'conversation.list': ({ query }) => conversations.list(query),
    'conversation.create': () => conversations.create(),
    async 'conversation.start'({ prompt, ...configuration }) {
      const { id } = conversations.create()
      try {
        await conversations.configure(id, configuration)
        await conversations.send(id, prompt)
      } catch (error) {
        await conversations.delete(id)
        throw error
      }
      return conversations.summary(id)
    },
    'conversation.open': ({ id }) => conversations.open(id),
    'conversation.send': ({ id, prompt }) => conversations.send(id, prompt),
    'conversation.unqueue': ({ id, queued }) => conversations.unqueue(id, queued),
    'conversation.stop': ({ id }) => conversations.stop(id),
    'conversation.retry': ({ id }) => conversations.retry(id),
    'conversation.compact': ({ id }) => conversations.compact(id),
    'conversation.configure': ({ id, ...configuration }) => conversations.configure(id, configuration),
    'conversation.delete': ({ id }) => conversations.delete(id),
    'conversation.export': ({ id }) => conversations.export(id),
    'conversation.previewGoBack': ({ id, item }) => conversations.previewGoBack(id, item),
    'conversation.goBack': ({ id, ...request }) => conversations.goBack(id, request),
    'conversation.draftFilesSince': ({ id, item }) => conversations.draftFilesSince(id, item),
    'conversation.models': ({ provider }) => conversations.models(provider),
    'conversation.findFiles': ({ query }) => conversations.findFiles(query),
    'conversation.recentPrompts': () => conversations.recentPrompts(),
    'conversation.unsentImages': ({ name }) => conversations.unsentImages(name),
    'conversation.setUnsentImages': ({ name, images }) => conversations.setUnsentImages(name, images),
  }
}
