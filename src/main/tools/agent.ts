import { z } from 'zod'
import { SUB_AGENT_KIND } from '../permissions/rules'
import type { DescribedTool, Tool, ToolContext, ToolResult } from './types'

const input = z.object({
  description: z.string().trim().min(1).describe('The task in three to five words, for the person.'),
  prompt: z.string().trim().min(1).describe('The whole task: the goal, what you already know, and what to report.'),
  isolation: z
    .enum(['draft', 'worktree'])
    .optional()
    .describe('Work in a draft of its own. "worktree" is the old name of "draft".'),
})
export type Assignment = z.infer<typeof input>

export type RunSubAgent = (assignment: Assignment, context: ToolContext) => Promise<ToolResult>

export const describedAgent: DescribedTool<Assignment> = {
  name: 'Agent',
  input,
  summarise: ({ description = '', isolation }) => ({
    verb: 'Sub-agent',
    aside: `${description}${isolation ? ' (in its own draft)' : ''}`,
    subject: description,
  }),
}

export const agentTool = (runSubAgent: RunSubAgent): Tool<Assignment> => ({
  ...describedAgent,
  description:
    'Hands a task to a sub-agent that has the same tools and a fresh context, and gives you its final report. ' +
    'Use it for a wide search or a self-contained piece of work whose details you do not need; ' +
    'do small things yourself. It sees nothing of this conversation, so the prompt must say everything. ' +
    'Several Agent calls in one reply run side by side. What a sub-agent has read does not count as read by you.\n' +
    'With isolation "draft" it works on a copy of the present files, and all that it changes comes back as ' +
    'one change, into your draft if you have one. That suits work that runs side by side.',
  // It writes nothing itself, and the calls of its sub-agent take their own turns in the queue.
  kind: 'read',
  needs: () => ({ name: SUB_AGENT_KIND }),
  run: runSubAgent,
})
