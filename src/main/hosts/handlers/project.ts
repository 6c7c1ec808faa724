import type { Report } from '../../support/errors'
import type { SomeHandlers } from '../dispatch'
import type { WindowProject } from '../window-project'
import { changesHandlers } from './changes'
import { conversationHandlers } from './conversation'
import { draftHandlers } from './draft'
import { gitHandlers } from './git'
import { mcpHandlers, slashHandlers } from './mcp'
import { questionHandlers } from './question'
import { reviewHandlers } from './review'
import { terminalHandlers } from './terminal'
import { timelineHandlers } from './timeline'

/** The commands that need an open project. */
export function projectHandlers(project: WindowProject, report: Report): SomeHandlers {
  const { root, settings, workspace, reviews, permissions, conversations, terminals } = project
  return {
    ...conversationHandlers(conversations),
    ...reviewHandlers(reviews.commands, root, settings),
    ...draftHandlers(reviews.drafting, conversations, terminals),
    ...changesHandlers(project.changes.changes, workspace, conversations, reviews.drafting.drafts, report),
    ...gitHandlers(project),
    ...questionHandlers(permissions),
    ...mcpHandlers(project.mcp, settings),
    ...slashHandlers(project.slash),
    ...timelineHandlers(workspace, conversations.stopInAllProcesses),
    ...terminalHandlers(terminals),
  }
}
