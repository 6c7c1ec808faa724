import { useLayoutEffect, type ReactNode } from 'react'
import type { ProjectInfo } from '../../shared/app'
import { FileViewer } from '../changes/file-viewer'
import { useFollowGit } from '../changes/git-state'
import { ConversationPane } from '../conversation/conversation-pane'
import { followConversations } from '../conversation/conversations'
import { ConversationList } from '../conversation/list/conversation-list'
import { TrustPrompt } from '../settings/trust-prompt'
import { TerminalPane } from '../terminal/terminal-pane'
import { TimelineDialogs } from '../timeline/timeline-dialogs'
import { TimelinePane } from '../timeline/timeline-pane'
import { useAttention } from './attention'
import { PaneLayout } from './pane-layout'
import { TitleBar } from './title-bar'

/** A component of its own, so that a conversation's news does not draw every pane again. */
function Attention({ project }: { project: ProjectInfo }): null {
  useAttention(project)
  return null
}

/** The window while a project is open. */
export function Workbench({ project }: { project: ProjectInfo }): ReactNode {
  useLayoutEffect(() => followConversations(project.root), [project.root])
  useFollowGit(project.root)
  return (
    <>
      <Attention project={project} />
      <TitleBar project={project} />
      <TrustPrompt />
      <PaneLayout conversations={<ConversationList />} timeline={<TimelinePane />} terminal={<TerminalPane />}>
        <ConversationPane project={project} />
      </PaneLayout>
      <TimelineDialogs />
      <FileViewer />
    </>
  )
}
