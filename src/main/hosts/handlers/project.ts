import type { SomeHandlers } from '../dispatch'
import type { Project } from '../project'
import { conversationHandlers } from './conversation'
import { draftHandlers } from './draft'
import { mcpHandlers, slashHandlers } from './mcp'
import { questionHandlers } from './question'
import { reviewHandlers } from './review'
import { terminalHandlers } from './terminal'
import { timelineHandlers } from './timeline'

/** The commands that need an open project. */
export function projectHandlers(project: Project): SomeHandlers {
  const { root, settings, workspace, reviews, permissions, conversations, terminals } = project
  return {
    ...conversationHandlers(conversations),
    ...reviewHandlers(reviews.commands, root, settings),
    ...draftHandlers(reviews.drafting, conversations, terminals),
    ...questionHandlers(permissions),
    ...mcpHandlers(project.mcp, settings),
    ...slashHandlers(project.slash),
    ...timelineHandlers(workspace, conversations.stopInAllProcesses),
    ...terminalHandlers(terminals),
  }
}
