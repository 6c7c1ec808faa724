import type { Tool } from '@modelcontextprotocol/client'
import { Ajv2020 } from 'ajv/dist/2020'
import { markOf, mcpToolName } from '../permissions/mcp-rules'

const LONGEST_DESCRIPTION = 4000
const LONGEST_SCHEMA = 40_000
const PROPERTY_NAME = /^[\w.-]{1,64}$/
const REFUSED_AT_THE_TOP = ['oneOf', 'anyOf', 'allOf']

export interface McpTool {
  /** The model's name for it. */
  name: string
  ownName: string
  description: string
  schema: { type: 'object'; [keyword: string]: unknown }
  /** The Messages API takes its schema. One that it refuses would fail every request of the conversation. */
  isDeclarable: boolean
}

const ajv = new Ajv2020({ logger: false })

const isDeclarable = (schema: Tool['inputSchema']): boolean =>
  JSON.stringify(schema).length <= LONGEST_SCHEMA &&
  // JSON spells out only a surrogate that is alone.
  !/\\ud[89a-f]/.test(JSON.stringify(schema)) &&
  !REFUSED_AT_THE_TOP.some((keyword) => keyword in schema) &&
  Object.keys(schema.properties ?? {}).every((key) => PROPERTY_NAME.test(key)) &&
  ajv.validateSchema(schema) === true

/** Gives each tool a name of its own. Where two would get the same, the one that needs no change keeps it. */
export function toolsOf(server: string, listed: Tool[]): McpTool[] {
  const callable = listed.filter(({ execution }) => execution?.taskSupport !== 'required')
  const distinct = [...new Map(callable.map((tool) => [tool.name, tool])).values()]
  const takers = new Map<string, number>()
  for (const { name } of distinct)
    takers.set(mcpToolName(server, name), (takers.get(mcpToolName(server, name)) ?? 0) + 1)

  return distinct.map(({ name: ownName, title, description = title ?? ownName, inputSchema }) => {
    const wanted = mcpToolName(server, ownName)
    const givesWay = takers.get(wanted) !== 1 && /[^\w-]/.test(ownName)
    const schema = { ...inputSchema, properties: inputSchema.properties ?? {}, $schema: undefined }
    delete schema.$schema
    return {
      name: givesWay ? mcpToolName(server, `${ownName}-${markOf(ownName)}`) : wanted,
      ownName,
      description: description.slice(0, LONGEST_DESCRIPTION).toWellFormed(),
      schema,
      isDeclarable: isDeclarable(schema),
    }
  })
}
