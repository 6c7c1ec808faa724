import type { SomeHandlers } from '../dispatch'
import type { Project } from '../project'
import { conversationHandlers } from './conversation'
import { draftHandlers } from './draft'
import { questionHandlers } from './question'
import { reviewHandlers } from './review'
import { terminalHandlers } from './terminal'
import { timelineHandlers } from './timeline'

/** The commands that need an open project. */
export function projectHandlers(project: Project): SomeHandlers {
  const parts = { ...project, stopTurns: project.conversations.stopAll }
  return {
    ...conversationHandlers(parts),
    ...reviewHandlers(parts),
    ...draftHandlers(project.reviews.drafting, project.conversations, project.terminals),
    ...questionHandlers(parts),
    ...timelineHandlers(parts),
    ...terminalHandlers(parts),
  }
}
