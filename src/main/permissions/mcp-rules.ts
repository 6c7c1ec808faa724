// A tool's name is also its rule, so both are spelled here.
import type { Settings } from '../../shared/settings-schema'
import { hashSync } from '../support/hash'
import { denyRulesFor, isBare, matchesWildcards, parseRule, type Rule, type Ruling } from './rules'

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

function covers({ tool: rule, pattern }: Rule, name: string): boolean {
  const named = splitMcpName(rule)
  if (!named || pattern !== undefined || named.server.includes('*')) return false
  if (serverKeyOf(named.server) !== splitMcpName(name)?.server) return false
  if (named.tool.includes('*')) return matchesWildcards(named.tool, splitMcpName(name)?.tool ?? '')
  return named.tool === '' || mcpToolName(named.server, named.tool) === name
}

export function ruleOnMcpTool(name: string, permissions: Settings['permissions']): Ruling {
  const naming = (rules: string[]): Rule | undefined => rules.map(parseRule).find((rule) => covers(rule, name))
  const denying = naming(permissions.deny) ?? denyRulesFor(name, permissions).find(isBare)
  if (denying) return { kind: 'deny', rule: denying.text }
  return { kind: naming(permissions.allow) ? 'allow' : 'ask' }
}
