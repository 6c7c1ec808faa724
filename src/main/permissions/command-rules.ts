import type { Settings } from '../../shared/settings-schema'
import type { ReadingPlace } from './read-only-commands'
import { allowRulesFor, denyRulesFor, isBare } from './rules'

export type CommandRuling =
  | { kind: 'allow' | 'reads-only' }
  | { kind: 'deny'; rule: string }
  /** `part` is the piece of a longer line that nothing allows. */
  | { kind: 'ask'; part?: string; suggestedRule?: string }

/** What the allow and deny rules say of a command. The shell parser loads only when bare rules do not settle it. */
export async function ruleOnCommand(
  command: string,
  permissions: Settings['permissions'],
  place?: ReadingPlace,
): Promise<CommandRuling> {
  const [allow, deny] = [
    allowRulesFor('Bash', permissions),
    denyRulesFor('Bash', permissions).filter(({ field }) => !field),
  ]
  const denyingAll = deny.find(isBare)
  if (denyingAll) return { kind: 'deny', rule: denyingAll.text }
  if (allow.some(isBare) && deny.length === 0) return { kind: 'allow' }

  const matcher = (await import('./command-patterns')).matcherFor(command)
  const denying = deny.find(({ pattern = '' }) => matcher.isDeniedBy(pattern))
  if (denying) return { kind: 'deny', rule: denying.text }
  if (allow.some(isBare)) return { kind: matcher.isValid ? 'allow' : 'ask' }
  const allowance = await matcher.allowanceBy(
    allow.flatMap(({ pattern }) => pattern ?? []),
    place,
  )
  if (allowance.kind !== 'ask') return allowance
  const { part, pattern } = allowance
  return { kind: 'ask', part: part === command.trim() ? undefined : part, suggestedRule: pattern && `Bash(${pattern})` }
}
