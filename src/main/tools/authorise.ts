// Every call passes through here before its tool runs. No tool resolves a path of its input, matches a rule or asks.
import { sep } from 'node:path'
import type { ConversationPermissions } from '../permissions/conversation-permissions'
import { ruleDenyingName, type Access } from '../permissions/path-rules'
import type { ProjectSettings } from '../settings/types'
import { UserError } from '../support/errors'
import { isUncPath, resolvePath } from '../workspace/paths'
import { denialsOf } from './files/denied'
import { Refusal } from './refusals'
import type { AllowedPath, Needs } from './types'

interface Options {
  callId: string
  root: string
  settings: ProjectSettings
  permissions: ConversationPermissions
  signal: AbortSignal
}

function checkedPath(spelled: string, access: Access, root: string, settings: ProjectSettings): AllowedPath {
  if (!spelled.isWellFormed()) throw new Refusal(spelled, { kind: 'lone-surrogate' })
  if (isUncPath(spelled)) throw new Refusal(spelled, { kind: 'unc' })
  if (/^~[\\/]/.test(spelled)) throw new Refusal(spelled, { kind: 'tilde' })
  const resolved = resolvePath(root, spelled)
  if (access === 'write' && resolved.path === undefined) throw new Refusal(spelled, { kind: 'outside' })
  const name = resolved.path ?? resolved.absolute.replaceAll(sep, '/')
  const denyingRule = denialsOf(settings, access)
  const rule = denyingRule(name) ?? denyingRule(resolved.given)
  if (rule !== undefined) throw new Refusal(spelled, { kind: 'denied', rule })
  return { ...resolved, spelled, name: name || '.' }
}

/** Gives the paths that the call may use, under the keys that it declared. Throws when the call may not run. */
export async function authorise(
  { reads = {}, writes = {}, command, rule }: Needs,
  { callId, root, settings, permissions, signal }: Options,
): Promise<Record<string, AllowedPath>> {
  if (rule) {
    const denying = ruleDenyingName(settings.current(), rule.name, rule.argument)
    if (denying !== undefined) throw new UserError(rule.explainDenial(denying))
  }

  const check = (declared: Record<string, string | undefined>, access: Access): [string, Access, AllowedPath][] =>
    Object.entries(declared).map(([key, spelled]) => [key, access, checkedPath(spelled || '.', access, root, settings)])
  const paths = [...check(reads, 'read'), ...check(writes, 'write')]

  const outside = paths.map(([, , allowed]) => allowed).filter(({ path }) => path === undefined)
  for (const { absolute, spelled } of outside) {
    const verdict = await permissions.allowOutsideRead({ callId, path: absolute }, signal)
    if (!verdict.allowed) throw new Refusal(spelled, { kind: 'declined', report: verdict.report })
  }
  if (command) {
    const verdict = await permissions.allowCommand({ callId, ...command }, signal)
    if (!verdict.allowed) throw new Refusal(command.command, { kind: 'declined', report: verdict.report })
  }

  // While a question waited, a link may have been put in the way, or a rule added.
  if (outside.length > 0 || command) {
    for (const [, access, { spelled, absolute }] of paths) {
      if (checkedPath(spelled, access, root, settings).absolute !== absolute)
        throw new Refusal(spelled, { kind: 'leads-elsewhere' })
    }
  }
  return Object.fromEntries(paths.map(([key, , allowed]) => [key, allowed]))
}
