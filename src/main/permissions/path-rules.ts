import { homedir } from 'node:os'
import { sep } from 'node:path'
import ignore from 'ignore'
import { RULE_SYNTAX, type Settings } from '../../shared/settings-schema'

export type Access = 'read' | 'write'

const READ_TOOLS = ['Read', 'Glob', 'Grep', 'LS']
const WRITE_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'Delete', 'Move']

const GIT_FOLDER = /(^|\/)\.git(\/|$)/i
const ENV_FILE = /(^|\/)\.env(\.[^/]*)?$/i
const ENV_TEMPLATE = /\.(example|sample|template)$/i

export interface Rule {
  tool: string
  pattern?: string
}

export function parseRule(rule: string): Rule {
  const [, tool = rule, pattern] = RULE_SYNTAX.exec(rule) ?? []
  return { tool, pattern }
}

/** The deny rule that is `name` alone, or `name(argument)` to the letter. */
export function ruleDenyingName(settings: Settings, name: string, argument?: string): string | undefined {
  return settings.permissions.deny.find((rule) => {
    const { tool, pattern = argument } = parseRule(rule)
    return tool === name && pattern === argument
  })
}

/** Spells a path rule the way that paths are matched: with `~` expanded, and from the project's top when it lies there. */
export function anchorRule(rule: string, root: string): string {
  const { tool, pattern } = parseRule(rule)
  if (pattern === undefined || ![...READ_TOOLS, ...WRITE_TOOLS].includes(tool)) return rule
  const slashed = (path: string): string => path.replaceAll(sep, '/')
  const expanded = slashed(pattern).replace(/^~(?=\/)/, () => slashed(homedir()))
  const top = slashed(root)
  return `${tool}(${expanded.startsWith(`${top}/`) ? expanded.slice(top.length) : expanded.replace(/^[A-Za-z]:(?=\/)/, '')})`
}

/** Patterns read as in `.gitignore`. A path outside the project is matched without its root. */
function matcherOf(rules: string[], tools: string[], ignorecase: boolean): (path: string) => string | undefined {
  const matchers = rules.flatMap((rule) => {
    const { tool, pattern = '**' } = parseRule(rule)
    return tools.includes(tool) ? [{ rule, patterns: ignore({ ignorecase }).add(pattern.replace(/^\.\//, '/')) }] : []
  })
  if (matchers.length === 0) return () => undefined
  return (path) => {
    const rootless = path.replace(/^([A-Za-z]:(?=\/))?(\.{0,2}\/)*/, '')
    if (!ignore.isPathValid(rootless)) return undefined
    return matchers.find(({ patterns }) => patterns.ignores(rootless))?.rule
  }
}

/**
 * Gives the rule that denies a path, written with `/`. What may not be read may not be written either.
 * Case is ignored, since the file system may ignore it too.
 */
export function denyMatcher(settings: Settings, access: Access): (path: string) => string | undefined {
  const tools = access === 'read' ? READ_TOOLS : [...READ_TOOLS, ...WRITE_TOOLS]
  const ownRule = matcherOf(settings.permissions.deny, tools, true)
  return (path) => {
    if (GIT_FOLDER.test(path)) return '.git/**'
    if (ENV_FILE.test(path) && !ENV_TEMPLATE.test(path)) return '.env*'
    return ownRule(path)
  }
}

/** Whether an allow rule lets `tool` touch the path without a decision. `Edit` stands for every tool that writes. */
export function isAllowedByRule(settings: Settings, tool: string, path: string): boolean {
  const tools = [tool, WRITE_TOOLS.includes(tool) ? 'Edit' : 'Read']
  return matcherOf(settings.permissions.allow, tools, false)(path) !== undefined
}

/**
 * The absolute paths that read rules deny by name. A rule of one name, such as `/lib`, is taken to mean the project's,
 * since to hide the system's folder would break every command.
 */
export function deniedAbsolutePaths(settings: Settings): string[] {
  return settings.permissions.deny.flatMap((rule) => {
    const { tool, pattern = '' } = parseRule(rule)
    const path = pattern.replace(/\/\**$/, '')
    return READ_TOOLS.includes(tool) && /^(\/[^/*?[]+){2,}$/.test(path) ? [path] : []
  })
}
