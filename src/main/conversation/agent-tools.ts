import { randomUUID } from 'node:crypto'
import { createInstructionFinder } from '../agent/guidance/instruction-finder'
import type { Agent, TranscriptWriter } from '../agent/loop/agent'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { Terminals } from '../terminal/terminals'
import { commandTools } from '../tools/command-tools'
import { fileTools } from '../tools/file-tools'
import { skillTool } from '../tools/skill'
import type { AgentContext } from '../tools/types'
import type { Workspace } from '../workspace/types'

type OwnContext = Omit<AgentContext, 'workspace' | 'settings' | 'report' | 'touched'>

/** The tools that every agent has, and the finder of instructions that follows where they go. */
export class AgentTools {
  constructor(
    private readonly home: string,
    private readonly workspace: Workspace,
    private readonly settings: ProjectSettings,
    private readonly terminals: Terminals,
    private readonly report: Report,
  ) {}

  forAgent(
    context: OwnContext,
    view: TranscriptWriter,
    givenBefore: Iterable<string> = [],
  ): Pick<Agent, 'context' | 'tools' | 'instructions'> {
    const { home, workspace, settings, terminals, report } = this
    const instructions = createInstructionFinder({
      root: workspace.root,
      home,
      settings,
      givenBefore,
      onProblem: (text) => view.put({ kind: 'status', id: randomUUID(), tone: 'info', text, canRetry: false }),
    })
    return {
      instructions,
      context: { ...context, workspace, settings, report, touched: instructions.touched },
      tools: [...fileTools, ...commandTools(terminals), skillTool(instructions)],
    }
  }
}
