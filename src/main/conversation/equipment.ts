import { randomUUID } from 'node:crypto'
import { commandTools } from '../tools/command-tools'
import { fileTools } from '../tools/file-tools'
import { skillTool } from '../tools/skill'
import type { AgentContext } from '../tools/types'
import { createGuide } from '../agent/guidance/guide'
import type { Agent, View } from '../agent/loop/agent'
import type { Services } from './services'

interface EquipOptions {
  services: Services
  context: Omit<AgentContext, 'touched'>
  view: View
  givenBefore?: Iterable<string>
}

/** The tools that every agent has, and the guide that follows where they go. */
export function equip({
  services,
  context,
  view,
  givenBefore = [],
}: EquipOptions): Pick<Agent, 'context' | 'tools' | 'guide'> {
  const guide = createGuide({
    root: context.workspace.root,
    home: services.home,
    settings: context.settings,
    givenBefore,
    onProblem: (text) => view.put({ kind: 'status', id: randomUUID(), tone: 'info', text, canRetry: false }),
  })
  return {
    guide,
    context: { ...context, touched: guide.touched },
    tools: [...fileTools, ...commandTools(services.terminals), skillTool(guide)],
  }
}
