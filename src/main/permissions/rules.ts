// How a rule is spelled, and which calls it names.
import { RULE_SYNTAX } from '../../shared/rule-syntax'
import type { Settings } from '../../shared/settings-schema'

/** What `Tool(pattern)` is matched against. */
type Subject = 'read' | 'write' | 'command' | 'host' | 'name'

/** `fields` are those of its input that `Tool(field:value)` can name. */
export const RULED_TOOLS: Record<string, { subject?: Subject; fields: string[] } | undefined> = {
  Read: { subject: 'read', fields: ['offset', 'limit', 'encoding'] },
  Glob: { subject: 'read', fields: ['pattern'] },
  Grep: { subject: 'read', fields: ['pattern', 'glob', 'type', 'output_mode', 'multiline', 'head_limit', 'offset'] },
  LS: { subject: 'read', fields: [] },
  Edit: { subject: 'write', fields: ['old_string', 'new_string', 'replace_all'] },
  MultiEdit: { subject: 'write', fields: [] },
  Write: { subject: 'write', fields: ['content'] },
  NotebookEdit: { subject: 'write', fields: ['cell_id', 'new_source', 'cell_type', 'edit_mode'] },
  Delete: { subject: 'write', fields: [] },
  Move: { subject: 'write', fields: [] },
  Bash: { subject: 'command', fields: ['timeout', 'description', 'run_in_background', 'on_project'] },
  BashOutput: { fields: ['shell_id'] },
  KillShell: { fields: ['shell_id'] },
  Skill: { subject: 'name', fields: ['skill'] },
  Agent: { subject: 'name', fields: ['description', 'prompt', 'isolation'] },
  WebFetch: { subject: 'host', fields: [] },
  TodoWrite: { fields: [] },
  AskUserQuestion: { fields: [] },
  ExitPlanMode: { fields: [] },
}

/** Stet has one kind of sub-agent, which Claude Code's rules know by this name. */
export const SUB_AGENT_KIND = 'general-purpose'

const OTHER_NAMES: Record<string, string | undefined> = { Task: 'Agent', NotebookRead: 'Read' }

export interface Rule {
  /** As it was written. */
  text: string
  /** It may hold `*`. Empty for a text that is no rule. */
  tool: string
  pattern?: string
  /** In place of `pattern`, for `Tool(field:value)`. */
  field?: { name: string; value: string }
}

export function parseRule(text: string): Rule {
  const [, name = '', pattern] = RULE_SYNTAX.exec(text) ?? []
  const tool = OTHER_NAMES[name] ?? name
  if (pattern === undefined || pattern === '*') return { text, tool }
  const [, field = '', value = ''] = /^\s*(\w+)\s*:\s*([^]*?)\s*$/.exec(pattern) ?? []
  // `timeout` is a program too.
  const isField = RULED_TOOLS[tool]?.fields.includes(field) && text !== 'Bash(timeout:*)'
  return isField ? { text, tool, field: { name: field, value } } : { text, tool, pattern }
}

/** `*` stands for any text. There is no backtracking, so no pattern is slow. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return text === pattern
  if (!text.startsWith(first)) return false
  let position = first.length
  for (const piece of rest) {
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  return text.length - last.length >= position && text.endsWith(last)
}

/** The allow rules for a tool. One that names several tools, or a field, cannot vouch for a call. */
export const allowRulesFor = (tool: string, { allow }: Settings['permissions']): Rule[] =>
  allow.map(parseRule).filter((rule) => rule.tool === tool && !rule.field)

export const denyRulesFor = (tool: string, { deny }: Settings['permissions']): Rule[] =>
  deny.map(parseRule).filter((rule) => rule.tool !== '' && matchesWildcards(rule.tool, tool))

export const isBare = ({ pattern, field }: Rule): boolean => pattern === undefined && field === undefined

/** The deny rule that names a call by its tool, a field, or the `name` of its skill or sub-agent. */
export function ruleDenyingCall(
  { tool, input, name }: { tool: string; input: unknown; name?: string },
  permissions: Settings['permissions'],
): string | undefined {
  const fields = new Map(Object.entries(input ?? {}))
  function denies(rule: Rule): boolean {
    if (rule.field)
      return fields.has(rule.field.name) && matchesWildcards(rule.field.value, String(fields.get(rule.field.name)))
    if (rule.pattern === undefined) return true
    const forms = [rule.pattern, rule.pattern.replace(/[ :]\*$/, '')]
    return name !== undefined && forms.some((form) => matchesWildcards(form.replace(/^\//, ''), name))
  }
  return denyRulesFor(tool, permissions).find(denies)?.text
}

export type Ruling = { kind: 'deny'; rule: string } | { kind: 'allow' | 'ask' }

/** `domain:example.com` is that host alone, and `domain:*.example.com` all below it. */
export function ruleOnHost(host: string, permissions: Settings['permissions']): Ruling {
  const plain = (name: string): string => name.trim().toLowerCase().replace(/\.$/, '')
  function names(rule: Rule): boolean {
    const [, domain] = /^\s*domain\s*:(.*)$/.exec(rule.pattern ?? '') ?? []
    if (domain === undefined || plain(domain) === '*') return domain !== undefined || isBare(rule)
    // Anywhere but at the start, a star stays within one label, so `example.*` is not `example.evil.com`.
    const [wanted, labels] = [plain(domain).split('.'), plain(host).split('.')]
    const compared = wanted[0] === '*' ? labels.slice(-wanted.length) : labels
    return compared.length === wanted.length && wanted.every((label, at) => matchesWildcards(label, compared[at] ?? ''))
  }
  const denying = denyRulesFor('WebFetch', permissions).find(names)
  if (denying) return { kind: 'deny', rule: denying.text }
  return { kind: allowRulesFor('WebFetch', permissions).some(names) ? 'allow' : 'ask' }
}
