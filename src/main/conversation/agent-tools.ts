import { randomUUID } from 'node:crypto'
import { commandTools } from '../tools/command-tools'
import { fileTools } from '../tools/file-tools'
import { skillTool } from '../tools/skill'
import type { AgentContext } from '../tools/types'
import { createInstructionFinder } from '../agent/guidance/instruction-finder'
import type { Agent, TranscriptWriter } from '../agent/loop/agent'
import type { Services } from './services'

interface Options {
  services: Services
  context: Omit<AgentContext, 'touched'>
  view: TranscriptWriter
  givenBefore?: Iterable<string>
}

/** The tools that every agent has, and the finder of instructions that follows where they go. */
export function createAgentTools({
  services,
  context,
  view,
  givenBefore = [],
}: Options): Pick<Agent, 'context' | 'tools' | 'instructions'> {
  const instructions = createInstructionFinder({
    root: context.workspace.root,
    home: services.home,
    settings: context.settings,
    givenBefore,
    onProblem: (text) => view.put({ kind: 'status', id: randomUUID(), tone: 'info', text, canRetry: false }),
  })
  return {
    instructions,
    context: { ...context, touched: instructions.touched },
    tools: [...fileTools, ...commandTools(services.terminals), skillTool(instructions)],
  }
}
