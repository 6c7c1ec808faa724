import type { OpenOptions, UpdateOptions } from '../../drafts/types'
import type { OpenedWalls } from '../../permissions/opened-walls'
import type { Workspace } from '../../workspace/types'
import type { ConversationReview } from '../types'
import type { WorkFolder } from '../work-folder'
import type { ContainedCommands } from './contained-commands'
import { projectWorkFolder } from './work-folders'

/** Gives an agent the project itself to work in for a turn. */
export class ProjectTurns {
  constructor(
    private readonly workspace: Pick<Workspace, 'root' | 'latestEntryId'>,
    private readonly commands: ContainedCommands,
    private readonly walls: OpenedWalls,
    private readonly accessFor: (conversation: string) => OpenOptions['access'],
    /** It gives undefined where commands are asked about. */
    private readonly sandbox: WorkFolder['sandbox'],
  ) {}

  enter(conversation: string, review: ConversationReview, onProgress: UpdateOptions['onProgress']): WorkFolder {
    const { workspace, commands, walls, accessFor, sandbox } = this
    walls.beginTurn(conversation)
    return projectWorkFolder({
      ...{ workspace, review, commands, sandbox },
      holdCopy: (signal) => commands.hold(conversation, { signal, onProgress, access: accessFor(conversation) }),
      onLeave: () => walls.endTurn(conversation),
    })
  }
}
