import { z } from 'zod'
import type { McpServer } from '../../mcp/server'
import type { McpServers } from '../../mcp/servers'
import type { McpTool } from '../../mcp/tool-list'
import { splitMcpName } from '../../permissions/mcp-rules'
import { UserError } from '../../support/errors'
import { streamLiveOutput } from '../../terminal/live-output'
import { endRecording, startRecordingUnlessStopped } from '../commands/recording'
import type { Tool, ToolContext, ToolResult } from '../types'
import { resultBlocksOf } from './results'

const LONGEST_SUBJECT = 200

const WROTE_PAST_DRAFT =
  'Files changed in the project itself while this ran. Your draft takes them in when the next turn starts.'

/** Its server checks them against its own schema. */
export const argumentsSchema = z.record(z.string(), z.unknown())
export type Arguments = z.infer<typeof argumentsSchema>

/** As the server has it now, whatever the model was told when the conversation began. */
export async function findMcpTool(
  servers: McpServers,
  name: string,
  signal: AbortSignal,
): Promise<{ server: McpServer; tool: McpTool }> {
  const server = servers.find(splitMcpName(name)?.server ?? '')
  const tool = (await server?.whenReady(signal))?.tools.find((each) => each.name === name)
  if (!server || !tool) throw new UserError(`No MCP server offers ${name} now. Go on without it.`)
  return { server, tool }
}

async function callAndRecord(
  { server, tool }: { server: McpServer; tool: McpTool },
  input: Arguments,
  context: ToolContext,
): Promise<ToolResult> {
  const { turn, folder, signal, progress } = context
  const recording = await startRecordingUnlessStopped({ ...turn, author: 'command', label: tool.name }, context)
  if (!recording) return { content: 'The turn was stopped before the tool ran.', isError: true }
  progress({ ranIn: 'project' })
  const live = streamLiveOutput((output) => progress({ output }))
  const wrotePastDraft = (): boolean => folder.draft !== undefined && recording.entries().length > 0
  const result = await server
    .call(tool, input, { signal, onProgress: (words) => live.add(`${words}\n`) })
    .finally(async () => {
      live.end()
      if (signal.aborted) progress({ ending: 'stopped' })
      await endRecording(recording, context)
      if (wrotePastDraft()) progress({ effects: WROTE_PAST_DRAFT })
    })

  const content = resultBlocksOf(result)
  const images = content.flatMap((block) =>
    block.type === 'image' ? { mediaType: block.mediaType, data: block.data } : [],
  )
  if (images.length > 0) progress({ images })
  if (wrotePastDraft()) content.push({ type: 'text', text: WROTE_PAST_DRAFT })
  return { content, isError: result.isError }
}

/** A server can write anywhere, whatever it says of a tool. So each call runs alone and is recorded, as a command is. */
export const serverTool = (servers: McpServers, name: string): Tool<Arguments> => ({
  name,
  description: '',
  input: argumentsSchema,
  kind: 'command',
  summarise: (input) => ({
    verb: 'Use',
    code: name,
    subject: JSON.stringify(input).slice(0, LONGEST_SUBJECT).toWellFormed(),
    mcp: splitMcpName(name),
  }),
  needs: (input) => ({ mcp: { name, input } }),
  checkInput: async (_input, { signal }) => void (await findMcpTool(servers, name, signal)),
  run: async (input, context) => callAndRecord(await findMcpTool(servers, name, context.signal), input, context),
})
