import type { Settings } from '../../shared/settings-schema'
import { parseRule, type Rule } from './path-rules'

export type Ruling = { kind: 'allow' } | { kind: 'deny'; rule: string } | { kind: 'ask'; suggestedRule?: string }

const bashRules = (rules: string[]): Rule[] => rules.map(parseRule).filter(({ tool }) => tool === 'Bash')
const patternsOf = (rules: Rule[]): string[] => rules.flatMap(({ pattern }) => pattern ?? [])
const hasBareRule = (rules: Rule[]): boolean => rules.some(({ pattern }) => pattern === undefined)

/** What the allow and deny rules say of a command. The shell parser loads only when bare rules do not settle it. */
export async function ruleOnCommand(command: string, permissions: Settings['permissions']): Promise<Ruling> {
  const [allow, deny] = [bashRules(permissions.allow), bashRules(permissions.deny)]
  if (hasBareRule(deny)) return { kind: 'deny', rule: 'Bash' }
  if (hasBareRule(allow) && deny.length === 0) return { kind: 'allow' }

  const matcher = (await import('./command-patterns')).matcherFor(command)
  const denied = patternsOf(deny).find(matcher.isDeniedBy)
  if (denied !== undefined) return { kind: 'deny', rule: `Bash(${denied})` }
  if (hasBareRule(allow) ? matcher.isValid : matcher.isAllowedBy(patternsOf(allow))) return { kind: 'allow' }
  const pattern = matcher.suggestPattern()
  return { kind: 'ask', suggestedRule: pattern && `Bash(${pattern})` }
}
