import { isAbsolute } from 'node:path'
import { denyMatcher, type Access } from '../../permissions/path-rules'
import type { ProjectSettings } from '../../settings/types'

/**
 * Gives the rule that denies a name. An absolute one is tried from each of its folders on, since any may be the top of
 * the project: in a search from above it.
 */
export function denialsOf(
  settings: ProjectSettings,
  access: Access,
  tool?: string,
): (name: string) => string | undefined {
  const denyingRule = denyMatcher(settings.current(), access, tool)
  const ruleForTails = (name: string): string | undefined =>
    denyingRule(name) ?? (name.includes('/') ? ruleForTails(name.slice(name.indexOf('/') + 1)) : undefined)
  return (name) => (isAbsolute(name) ? ruleForTails(name) : denyingRule(name))
}
