// Every call passes through here before its tool runs. No tool resolves a path of its input, matches a rule or asks leave.
import { sep } from 'node:path'
import { ruleOnCommand } from '../permissions/command-rules'
import type { CommandPlace, ConversationPermissions } from '../permissions/conversation-permissions'
import type { Access } from '../permissions/path-rules'
import { ruleDenyingCall } from '../permissions/rules'
import type { WorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import { isForeignUncPath } from '../workspace/paths'
import { readingPlaceOf } from './commands/reading-place'
import type { SavedOutputs } from './commands/saved-outputs'
import { denialsOf } from './files/denied'
import { Refusal } from './refusals'
import type { AllowedPath, Needs } from './types'

interface Options {
  callId: string
  tool: string
  workspace: { root: string }
  folder: WorkFolder
  settings: ProjectSettings
  permissions: ConversationPermissions
  outputs: Pick<SavedOutputs, 'holds'>
  signal: AbortSignal
  isPlanning(): boolean
}

const NO_RULES = { allow: [], deny: [] }

function checkedPath(spelled: string, access: Access, { tool, workspace, folder, settings }: Options): AllowedPath {
  if (!spelled.isWellFormed()) throw new Refusal(spelled, { kind: 'lone-surrogate' })
  if (isForeignUncPath(spelled, workspace.root)) throw new Refusal(spelled, { kind: 'unc' })
  if (/^~[\\/]/.test(spelled)) throw new Refusal(spelled, { kind: 'tilde' })
  const resolved = folder.resolve(spelled)
  if (access === 'write' && resolved.path === undefined) throw new Refusal(spelled, { kind: 'outside' })
  const name = resolved.path ?? resolved.absolute.replaceAll(sep, '/')
  const denyingRule = denialsOf(settings, access, tool)
  const rule = denyingRule(name) ?? denyingRule(resolved.given)
  if (rule !== undefined) throw new Refusal(spelled, { kind: 'denied', rule })
  const location = resolved.path === undefined ? resolved.absolute : folder.locate(resolved.path)
  return { ...resolved, spelled, location, name: name || '.' }
}

/** Gives the paths that the call may use, under the keys that it declared. Throws when the call may not run. */
export async function authorise(
  input: unknown,
  { reads = {}, writes = {}, command, mcp, name }: Needs,
  options: Options,
): Promise<{ paths: Record<string, AllowedPath>; commandPlace?: CommandPlace }> {
  const { callId, tool, folder, settings, permissions, outputs, signal } = options
  const rule = ruleDenyingCall({ tool, input, name }, settings.current().permissions)
  if (rule !== undefined) throw new Refusal(tool, { kind: 'denied-call', rule })

  const reading = readingPlaceOf(options.workspace.root, folder, settings)
  const isInDraft = folder.draft !== undefined
  const isPlanning = options.isPlanning()
  if (isPlanning) {
    const onlyReads = !command || (await ruleOnCommand(command.command, NO_RULES, reading)).kind === 'reads-only'
    if (!onlyReads || Object.keys(writes).length > 0) throw new Refusal(tool, { kind: 'planning' })
  }

  if (mcp) {
    const verdict = await permissions.allowMcpTool({ callId, ...mcp, isInDraft, isPlanning }, signal)
    if (!verdict.allowed) throw new Refusal(mcp.name, { kind: 'declined', report: verdict.report })
  }

  const check = (declared: Record<string, string | undefined>, access: Access): [string, Access, AllowedPath][] =>
    Object.entries(declared).map(([key, spelled]) => [key, access, checkedPath(spelled || '.', access, options)])
  const paths = [...check(reads, 'read'), ...check(writes, 'write')]

  const outside = paths
    .map(([, , allowed]) => allowed)
    .filter(({ path, absolute }) => path === undefined && !outputs.holds(absolute))
  for (const { absolute, spelled } of outside) {
    const verdict = await permissions.allowOutsideRead({ callId, tool, path: absolute }, signal)
    if (!verdict.allowed) throw new Refusal(spelled, { kind: 'declined', report: verdict.report })
  }
  const canBeContained = async (): Promise<boolean> => (await folder.sandbox()) !== undefined
  const call = command && { callId, ...command, isInDraft, canBeContained, reading }
  const ruling = call && (await permissions.allowCommand(call, signal))
  if (ruling && !ruling.allowed) throw new Refusal(call.command, { kind: 'declined', report: ruling.report })

  // While a question waited, a link may have been put in the way, or a rule added.
  if (outside.length > 0 || command) {
    for (const [, access, { spelled, absolute }] of paths) {
      if (checkedPath(spelled, access, options).absolute !== absolute)
        throw new Refusal(spelled, { kind: 'leads-elsewhere' })
    }
  }
  return { paths: Object.fromEntries(paths.map(([key, , allowed]) => [key, allowed])), commandPlace: ruling?.place }
}

/** Throws when the call may not send a request to this address's host. */
export async function authoriseHost(url: URL, { callId, permissions, signal }: Options): Promise<void> {
  const verdict = await permissions.allowHost({ callId, url }, signal)
  if (!verdict.allowed) throw new Refusal(url.href, { kind: 'declined', report: verdict.report })
}
