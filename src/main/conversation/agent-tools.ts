import { randomUUID } from 'node:crypto'
import { createInstructionFinder } from '../agent/guidance/instruction-finder'
import type { Agent, TranscriptWriter, UntoldNotices } from '../agent/loop/agent'
import { say } from '../agent/loop/say'
import type { MessageLog } from '../agent/message-log'
import { untoldMcpNews } from '../agent/notices/mcp-tools'
import type { McpServers } from '../mcp/servers'
import type { Fetch } from '../network/fetch'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { Terminals } from '../terminal/terminals'
import { commandTools } from '../tools/command-tools'
import type { SavedOutputs } from '../tools/commands/saved-outputs'
import { fileTools } from '../tools/file-tools'
import { mcpCallTool } from '../tools/mcp/mcp-call'
import { skillTool } from '../tools/skill'
import { todoWriteTool } from '../tools/todo-write'
import type { AgentContext, Tool } from '../tools/types'
import { webFetchTool } from '../tools/web-fetch'
import type { Workspace } from '../workspace/types'

type OwnContext = Omit<AgentContext, 'workspace' | 'settings' | 'outputs' | 'report' | 'touched'>

const MCP_START_MS = 2000

/** Its one list moves to the end with each change, and so stays beside the work. */
function todoToolFor(view: TranscriptWriter): Tool {
  const id = randomUUID()
  return todoWriteTool((steps) => {
    view.remove([id])
    if (steps.length > 0) view.put({ kind: 'plan', id, steps })
  })
}

/** The tools that every agent has, and the finder of instructions that follows where they go. */
export class AgentTools {
  constructor(
    private readonly home: string,
    private readonly outputs: SavedOutputs,
    private readonly workspace: Workspace,
    private readonly settings: ProjectSettings,
    private readonly terminals: Terminals,
    private readonly mcp: McpServers,
    private readonly fetch: Fetch,
    private readonly report: Report,
  ) {}

  forAgent(
    context: OwnContext,
    view: TranscriptWriter,
    givenBefore: Iterable<string> = [],
  ): Pick<Agent, 'context' | 'tools' | 'instructions'> {
    const { home, outputs, workspace, settings, terminals, mcp, fetch, report } = this
    const instructions = createInstructionFinder({
      root: workspace.root,
      home,
      settings,
      givenBefore,
      onProblem: (text) => say(view, text),
    })
    return {
      instructions,
      context: { ...context, workspace, settings, outputs, report, touched: instructions.touched },
      tools: [
        ...fileTools,
        ...commandTools(terminals),
        skillTool(instructions),
        todoToolFor(view),
        webFetchTool(fetch),
        mcpCallTool(mcp, settings),
      ],
    }
  }

  /** Starts the MCP servers. Only a log that is about to fix its tools waits for them, and only while they are new. */
  async prepareFor(log: MessageLog, signal: AbortSignal): Promise<void> {
    for (const server of this.mcp.all()) server.restartIfDown()
    await this.mcp.whenStarted(log.hasStarted ? 0 : MCP_START_MS, signal)
  }

  /** Adds what the log has not been told of the MCP servers. */
  withMcpNews(notices: UntoldNotices, { log, view }: Pick<Agent, 'log' | 'view'>): UntoldNotices {
    const { texts, keys, remark } = untoldMcpNews(log, this.mcp, this.settings)
    return {
      texts: [...texts, ...notices.texts],
      keys: [...keys, ...(notices.keys ?? [])],
      markTold() {
        if (remark) say(view, remark)
        notices.markTold()
      },
    }
  }
}
