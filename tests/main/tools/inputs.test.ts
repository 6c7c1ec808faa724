import { expect, test } from 'vitest'
import { z } from 'zod'
import { agentTool } from '../../../src/main/tools/agent'
import { askUserQuestionTool } from '../../../src/main/tools/ask-user-question'
import { commandTools } from '../../../src/main/tools/command-tools'
import { exitPlanModeTool } from '../../../src/main/tools/exit-plan-mode'
import { fileTools } from '../../../src/main/tools/file-tools'
import { mcpCallTool } from '../../../src/main/tools/mcp/mcp-call'
import { skillTool } from '../../../src/main/tools/skill'
import { todoWriteTool } from '../../../src/main/tools/todo-write'
import { webFetchTool } from '../../../src/main/tools/web-fetch'

test('the inputs that a model is told of are those that are checked', async () => {
  const unused = undefined as never
  const makers = [commandTools, skillTool, todoWriteTool, webFetchTool, mcpCallTool, agentTool, exitPlanModeTool]
  const tools = [...fileTools, askUserQuestionTool, ...makers.flatMap((make) => make(unused, unused))]
  const schemas = tools.map(({ name, input }) => [
    name,
    { ...z.toJSONSchema(input, { io: 'input' }), $schema: undefined },
  ])
  await expect(`${JSON.stringify(Object.fromEntries(schemas), null, 2)}\n`).toMatchFileSnapshot(
    '../../../resources/tool-inputs.json',
  )
})
