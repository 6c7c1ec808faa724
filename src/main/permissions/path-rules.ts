import { homedir } from 'node:os'
import { posix, sep } from 'node:path'
import ignore from 'ignore'
import type { Settings } from '../../shared/settings-schema'
import { matchesWildcards, parseRule, RULED_TOOLS } from './rules'

export type Access = 'read' | 'write'

const GIT_FOLDER = /(^|\/)\.git(\/|$)/i
const ENV_FILE = /(^|\/)\.env(\.[^/]*)?$/i
const ENV_TEMPLATE = /\.(example|sample|template)$/i
const DRIVE = /^[A-Za-z]:(?=\/)/

const slashed = (path: string): string => path.replaceAll(sep, '/')

/** What is left of an absolute pattern below a folder. There are several where it has `**`, and none where it misses. */
function patternsBelow(pattern: string[], folder: string[]): string[] {
  const [first, ...rest] = pattern
  const [name, ...inner] = folder
  if (first === undefined) return ['**']
  if (name === undefined) return [pattern.join('/')]
  if (first === '**') return [...patternsBelow(pattern, inner), ...(rest.length > 0 ? patternsBelow(rest, folder) : [])]
  return matchesWildcards(first, name) ? patternsBelow(rest, inner) : []
}

/** Spells a path rule the ways that paths are matched: from the project's top, and after `//` outside it. */
export function anchorRule(text: string, root: string): string[] {
  const { tool, pattern: written } = parseRule(text)
  const subject = RULED_TOOLS[tool]?.subject
  if (written === undefined || (subject !== 'read' && subject !== 'write')) return [text]
  const top = slashed(root).replace(DRIVE, '')
  const pattern = slashed(written)
    .replace(/^~(?=\/|$)/, () => `/${slashed(homedir()).replace(DRIVE, '')}`)
    .replace(/^\.\.\/.*/, (relative) => `/${posix.join(top, relative)}`)
    .replace(process.platform === 'win32' ? /^(\/\/[A-Za-z]|[A-Za-z]:)(?=\/)/ : /^$/, '/')
  if (!pattern.startsWith('/')) return [text]
  const namesOf = (path: string): string[] => path.split('/').filter(Boolean)
  const names = namesOf(pattern)
  // One slash may as well start at the project's top, so it is taken for the system's only where it names the project.
  if (!pattern.startsWith('//') && !pattern.startsWith(`${top}/`)) return [text]
  const inProject = patternsBelow(names, namesOf(top)).map(
    (rest) => `/${rest}${pattern.endsWith('/') && rest !== '**' ? '/' : ''}`,
  )
  return [...new Set([...inProject, ...(pattern.startsWith(`${top}/`) ? [] : [pattern])])].map(
    (each) => `${tool}(${each})`,
  )
}

/** Patterns read as in `.gitignore`. A path outside the project is matched without its root. */
function matcherOf(
  rules: string[],
  tools: (string | undefined)[],
  ignorecase: boolean,
): (path: string) => string | undefined {
  const matchers = rules.map(parseRule).flatMap(({ text, tool, pattern = '**', field }) => {
    if (!tools.includes(tool) || field) return []
    const patterns = ignore({ ignorecase }).add(pattern.replace(/^(\.\/|\/\/)/, '/'))
    return { text, patterns, isOutsideOnly: pattern.startsWith('//') }
  })
  if (matchers.length === 0) return () => undefined
  return (path) => {
    const rootless = path.replace(DRIVE, '').replace(/^(\.{0,2}\/)*/, '')
    if (!ignore.isPathValid(rootless)) return undefined
    const isAbsolute = path.replace(DRIVE, '').startsWith('/')
    return matchers.find(({ patterns, isOutsideOnly }) => (isAbsolute || !isOutsideOnly) && patterns.ignores(rootless))
      ?.text
  }
}

/**
 * Gives the rule that denies a path, written with `/`. `Read` and `Edit` stand for their families, and what may not be
 * read may not be written either. Any other rule binds only its own `tool`. Case is ignored, as a file system may do.
 */
export function denyMatcher(settings: Settings, access: Access, tool?: string): (path: string) => string | undefined {
  const ownRule = matcherOf(settings.permissions.deny, ['Read', tool, access === 'write' ? 'Edit' : undefined], true)
  return (path) => {
    if (GIT_FOLDER.test(path)) return '.git/**'
    if (ENV_FILE.test(path) && !ENV_TEMPLATE.test(path)) return '.env*'
    return ownRule(path)
  }
}

/** Tells whether a rule keeps a path from the agent. */
export function hiddenBy(settings: Settings): (path: string) => boolean {
  const denyingRule = denyMatcher(settings, 'read')
  return (path) => denyingRule(path) !== undefined
}

/** Whether an allow rule lets `tool` touch the path without a decision. `Edit` stands for every tool that writes. */
export function isAllowedByRule(settings: Settings, tool: string, path: string): boolean {
  const tools = [tool, RULED_TOOLS[tool]?.subject === 'write' ? 'Edit' : 'Read']
  return matcherOf(settings.permissions.allow, tools, false)(path) !== undefined
}

export const hasReadDenials = ({ permissions }: Settings): boolean =>
  permissions.deny.some((rule) => parseRule(rule).tool === 'Read')

/** The rules on reading, for many paths at once. What they deny has one of `names`, or lies in a folder that has. */
export const readRulesOf = (settings: Settings): { key: string; names: RegExp; denies: (path: string) => boolean } => ({
  key: JSON.stringify(settings.permissions.deny),
  names: hasReadDenials(settings) ? /^/ : /^\.(git|env)/i,
  denies: hiddenBy(settings),
})

/**
 * The absolute paths that `Read` rules deny by name. A rule of one name, such as `/lib`, is taken to mean the project's,
 * since to hide the system's folder would break every command.
 */
export function deniedAbsolutePaths(settings: Settings): string[] {
  return settings.permissions.deny.map(parseRule).flatMap(({ tool, pattern = '' }) => {
    const path = pattern.replace(/\/\**$/, '')
    return tool === 'Read' && /^(\/|\/[^/*?[]+)(\/[^/*?[]+)+$/.test(path) ? [path.replace('//', '/')] : []
  })
}
