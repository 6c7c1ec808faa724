// A tool's name is also its rule, so both are spelled here.
import type { Settings } from '../../shared/settings-schema'
import { hashSync } from '../support/hash'

/** What every model API takes of a tool's name. */
const LONGEST_NAME = 64
const LONGEST_SERVER = 32
const MARK_LENGTH = 6

export const markOf = (text: string): string => hashSync(text).slice(0, MARK_LENGTH)

const shortened = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit - MARK_LENGTH - 1)}-${markOf(text)}` : text

/** It never holds `__` or ends in `_`, so a tool's name splits in only one way. */
export function serverKeyOf(server: string): string {
  const plain = server.replace(/[^A-Za-z0-9-]+/g, '_').replace(/^_|_$/g, '')
  return shortened(plain || markOf(server), LONGEST_SERVER)
}

export const mcpToolName = (server: string, tool: string): string =>
  shortened(`mcp__${serverKeyOf(server)}__${tool.replace(/[^\w-]/g, '_')}`, LONGEST_NAME)

/** Undefined for what is no MCP name. `tool` is empty for a whole server. */
export function splitMcpName(name: string): { server: string; tool: string } | undefined {
  const [, server, tool = ''] = /^mcp__(.+?)(?:__(.*))?$/.exec(name) ?? []
  return server === undefined ? undefined : { server, tool }
}

function covers(rule: string, name: string): boolean {
  const named = splitMcpName(rule)
  if (!named) return false
  const isWholeServer = named.tool === '' || named.tool === '*'
  return isWholeServer
    ? serverKeyOf(named.server) === splitMcpName(name)?.server
    : mcpToolName(named.server, named.tool) === name
}

export type McpRuling = { kind: 'deny'; rule: string } | { kind: 'allow' | 'ask' }

export function ruleOnMcpTool(name: string, { allow, deny }: Settings['permissions']): McpRuling {
  const rule = deny.find((each) => covers(each, name))
  if (rule !== undefined) return { kind: 'deny', rule }
  return { kind: allow.some((each) => covers(each, name)) ? 'allow' : 'ask' }
}
