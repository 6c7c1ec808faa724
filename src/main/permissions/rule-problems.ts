// Finds the rules that can never match, since whoever wrote one believes that it holds.
import { closest } from 'fastest-levenshtein'
import type { RuleProblem } from '../../shared/settings'
import type { SettingsFile } from '../../shared/settings-schema'
import { matchesWildcards, parseRule, RULED_TOOLS, SUB_AGENT_KIND, type Rule } from './rules'

type List = RuleProblem['list']

const TOOLS = Object.keys(RULED_TOOLS)
const MAIN_FIELD = /^\s*(command|file_path|notebook_path|path|url)\s*:(?!\*$)/

function problemOfName({ tool, pattern }: Rule, list: List): string | undefined {
  if (tool === '') return "Write a tool's name, alone or with a pattern, such as Bash(npm test *) or Edit(src/**)."
  const namesSeveral = tool.includes('*') && !/^mcp__[^*]+?__/.test(tool)
  if (namesSeveral && list === 'allow') return 'An allow rule has to name one tool, or one MCP server.'
  if ((tool.startsWith('mcp__') || namesSeveral) && pattern !== undefined) return 'It takes no pattern in brackets.'
  if (/^(mcp__|\*)/.test(tool) || TOOLS.some((name) => matchesWildcards(tool, name))) return undefined
  return `Stet has no tool named ${tool}. The nearest is ${closest(tool, TOOLS)}.`
}

function problemOfPath(pattern: string): string | undefined {
  if (/^\s|\s$/.test(pattern)) return 'The blanks around its path count as part of the name.'
  if (/^[!#]/.test(pattern))
    return `A path cannot start with ${pattern.charAt(0)}. For such a name, write \\${pattern}.`
  if (/^(["']).*\1$/.test(pattern)) return 'The quotes around its path count as part of the name.'
  if (/^\$\{?[A-Z_]+\}?\//.test(pattern)) return 'Variables are not filled in. Write the path out, or start it with ~/.'
  if (/\{[^{}]*,[^{}]*\}/.test(pattern)) return 'A path pattern has no {a,b}. Write a rule for each.'
  return undefined
}

function problemOfPattern({ tool, pattern = '' }: Rule, list: List): string | undefined {
  if (pattern.trim() === '') return `Its pattern is empty. For every call, write ${tool} alone.`
  if (MAIN_FIELD.test(pattern)) return `Leave out the field's name: ${tool}(${pattern.replace(MAIN_FIELD, '').trim()}).`
  switch (RULED_TOOLS[tool]?.subject) {
    case 'read':
    case 'write':
      return problemOfPath(pattern)
    case 'command': {
      const isCompound = /[|;&<>$`]/.test(pattern.replace(/'[^']*'|"[^"]*"|\\./g, ''))
      const isDead = list === 'allow' && isCompound && pattern.includes('*')
      return isDead ? 'With a star, an allow rule has to be one plain command. Write a rule for each part.' : undefined
    }
    case 'host':
      return /^\s*domain\s*:\s*([^\s/:]+|\[[^\]]+\])\s*$/.test(pattern)
        ? undefined
        : 'Write WebFetch(domain:example.com), with only the host.'
    case 'name':
      if (tool !== 'Agent' || matchesWildcards(pattern, SUB_AGENT_KIND)) return undefined
      return 'Stet has one kind of sub-agent. Write Agent alone, or Agent(isolation:draft).'
    case undefined:
      return `${tool} takes no such pattern.`
  }
}

function problemOf(rule: Rule, list: List): string | undefined {
  if (rule.field && list === 'allow') return 'Only a deny rule can name a field of the input.'
  return problemOfName(rule, list) ?? (rule.pattern === undefined ? undefined : problemOfPattern(rule, list))
}

export const ruleProblemsIn = ({ permissions }: Pick<SettingsFile, 'permissions'>): RuleProblem[] =>
  (['allow', 'deny'] as const).flatMap((list) =>
    (permissions?.[list] ?? []).flatMap((rule) => {
      const problem = problemOf(parseRule(rule), list)
      return problem === undefined ? [] : { list, rule, problem }
    }),
  )
