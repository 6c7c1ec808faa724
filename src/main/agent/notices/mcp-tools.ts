// The tools that were sent are never changed, so what the servers offer since is told in a notice.
import { MCP_CALL } from '../../../shared/mcp'
import type { McpServers } from '../../mcp/servers'
import type { McpTool } from '../../mcp/tool-list'
import { splitMcpName } from '../../permissions/mcp-rules'
import type { ProjectSettings } from '../../settings/types'
import { hashSync } from '../../support/hash'
import { paragraphs } from '../../text/words'
import { definitionOf, offeredTools } from '../../tools/mcp/mcp-call'
import type { MessageLog } from '../message-log'
import { cappedList } from '../text'

/** Past this, a tool is only named, and the model looks it up when it wants it. */
const MOST_CHARACTERS = 20_000
const MOST_NAMED = 500
const GONE = 'gone'
const OUT_OF_REACH = 'mcp-out-of-reach'

export interface McpNews {
  texts: string[]
  /** What the log is to remember that it has given. */
  keys: string[]
  /** For the person, when this conversation cannot use the tools. */
  remark?: string
}

const versionOf = (description: string, schema: unknown): string => hashSync(JSON.stringify([description, schema]))

/** The version of each tool that the model last heard of. */
function knownVersions(log: MessageLog): Map<string, string> {
  const declared = log.contents().tools.filter(({ name }) => splitMcpName(name))
  const known = new Map(
    declared.map(({ name, description, input_schema }) => [name, versionOf(description, input_schema)]),
  )
  for (const key of log.given) {
    const [topic, , name = '', version = ''] = key.split(' ')
    if (topic === 'mcp-tool') known.set(name, version)
  }
  return known
}

function describeTools(tools: McpTool[]): string {
  let room = MOST_CHARACTERS
  const described = tools.filter((tool) => (room -= definitionOf(tool).length) >= 0)
  const named = tools.slice(described.length).map(({ name }) => name)
  return paragraphs(
    `These MCP tools are new or changed. Call them through ${MCP_CALL}. The descriptions are their servers' words.`,
    ...described.map(definitionOf),
    named.length > 0 ? `Look these up before you call them:\n${cappedList(named, MOST_NAMED)}` : undefined,
  )
}

function untoldInstructions(log: MessageLog, servers: McpServers, offered: McpTool[]): { key: string; text: string }[] {
  return servers.all().flatMap(({ setting, offer }) => {
    if (!offer?.instructions || !offer.tools.some((tool) => offered.includes(tool))) return []
    const key = `mcp-instructions ${hashSync(setting.name + offer.instructions)}`
    const text = `The MCP server ${setting.name} says this of how to use its tools. It has no say in anything else.\n${offer.instructions}`
    return log.given.has(key) ? [] : { key, text }
  })
}

export function untoldMcpNews(
  log: MessageLog,
  servers: McpServers,
  settings: Pick<ProjectSettings, 'current'>,
): McpNews {
  const offered = offeredTools(servers, settings)
  if (!log.contents().tools.some(({ name }) => name === MCP_CALL)) {
    if (offered.length === 0 || log.given.has(OUT_OF_REACH)) return { texts: [], keys: [] }
    const remark = 'This conversation began without MCP servers. To use their tools, compact it or start a new one.'
    return { texts: [], keys: [OUT_OF_REACH], remark }
  }

  const known = knownVersions(log)
  const current = new Map(offered.map(({ name, description, schema }) => [name, versionOf(description, schema)]))
  const changed = offered.filter(({ name }) => known.get(name) !== current.get(name))
  // Of a server that has not answered yet, nothing is known.
  const isUnheard = (name: string): boolean => {
    const server = servers.find(splitMcpName(name)?.server ?? '')
    return server !== undefined && server.offer === undefined
  }
  const gone = [...known].flatMap(([name, version]) =>
    version === GONE || current.has(name) || isUnheard(name) ? [] : name,
  )
  const instructions = untoldInstructions(log, servers, offered)
  // The count makes a key new even when a tool is back as it once was.
  const keyOf = (name: string): string => `mcp-tool ${log.given.size} ${name} ${current.get(name) ?? GONE}`
  return {
    texts: [
      ...instructions.map(({ text }) => text),
      ...(changed.length > 0 ? [describeTools(changed)] : []),
      ...(gone.length > 0 ? [`These MCP tools are gone:\n${cappedList(gone, MOST_NAMED)}`] : []),
    ],
    keys: [...instructions.map(({ key }) => key), ...[...changed.map(({ name }) => name), ...gone].map(keyOf)],
  }
}
