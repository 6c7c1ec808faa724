import { join } from 'node:path'
import { z } from 'zod'
import { httpServerSchema, oauthSchema, stdioServerSchema, type McpFileView } from '../../shared/mcp-settings'
import { messageOf } from '../support/errors'
import { describeIssues, parseJson } from './parse'
import { readSettingsText } from './settings-file'

export const MCP_FILE_PATH = '.mcp.json'

const fileSchema = z.lazy(() => z.object({ mcpServers: z.record(z.string().min(1), z.unknown()).default({}) }))
const kindSchema = z.lazy(() =>
  z.object({
    type: z.string().optional(),
    url: z.unknown().optional(),
    headersHelper: z.unknown().optional(),
    disabled: z.unknown().optional(),
  }),
)
const stdioSchema = z.lazy(() => z.object(stdioServerSchema.unwrap().shape))
const httpSchema = z.lazy(() => {
  const { shape } = httpServerSchema.unwrap()
  return z.object({
    ...shape,
    type: shape.type.default('http'),
    oauth: z.object(oauthSchema.unwrap().shape).optional(),
  })
})

type Contents = Omit<McpFileView, 'path'>

const unusable = (problem: string): Contents => ({
  servers: {},
  problems: [`${MCP_FILE_PATH} is not used: ${problem}.`],
})

function parseServer(entry: unknown): Contents['servers'][string] | string {
  const kind = kindSchema.safeParse(entry)
  if (!kind.success) return describeIssues(kind.error)
  const { url, headersHelper, type = url === undefined ? 'stdio' : 'http' } = kind.data
  if (kind.data.disabled === true) return 'it is disabled there'
  if (headersHelper !== undefined) return 'Stet does not run a headersHelper'
  if (type !== 'stdio' && !httpServerSchema.unwrap().shape.type.safeParse(type).success)
    return `Stet does not know the type ${JSON.stringify(type)}`
  const result = (type === 'stdio' ? stdioSchema : httpSchema).safeParse(entry)
  return result.success ? result.data : describeIssues(result.error)
}

function parseMcpFile(text: string): Contents {
  // Without a file, no schema has to be built.
  if (text === '') return { servers: {}, problems: [] }
  const { json, problem } = parseJson(text)
  if (problem) return unusable(problem)
  const file = fileSchema.safeParse(json)
  if (!file.success) return unusable(describeIssues(file.error))
  const contents: Contents = { servers: {}, problems: [] }
  for (const [name, entry] of Object.entries(file.data.mcpServers)) {
    const server = parseServer(entry)
    if (typeof server === 'string') contents.problems.push(`${name} in ${MCP_FILE_PATH} is left out: ${server}.`)
    else contents.servers[name] = server
  }
  return contents
}

/** Gives the file as it is now, and the same object while it has not changed. */
export function openMcpFile(root: string): () => McpFileView {
  const path = join(root, MCP_FILE_PATH)
  let last: { text?: string; view: McpFileView } | undefined
  return () => {
    try {
      const text = readSettingsText(path)
      if (text !== last?.text) last = { text, view: { path, ...parseMcpFile(text) } }
      return last.view
    } catch (error) {
      return { path, ...unusable(messageOf(error)) }
    }
  }
}
