// What commands in a draft and contained commands outside one have in common.
import type { Collected, DraftCopy } from '../../drafts/types'
import type { Change } from '../../history/file-state'
import { denyMatcher } from '../../permissions/path-rules'
import type { ProjectSettings } from '../../settings/types'
import type { CopyCommand, CopyCommandResult } from '../work-folder'

const UNSTORABLE = { large: 'it is too large for history to store', unreadable: 'it cannot be read' }

/** Tools refill these by themselves, so nobody needs to hear that one was left behind. */
export const isCache = (path: string): boolean => /(^|\/)(__pycache__|\.\w*cache)(\/|$)/.test(path)

export async function executeIn(
  { sandbox }: DraftCopy,
  projectRoot: string,
  execute: CopyCommand['execute'],
): Promise<Pick<CopyCommandResult, 'ending' | 'output' | 'walls' | 'lentWrites'> & { mayRunOn: boolean }> {
  const command = sandbox.command()
  const { ending, output } = await execute({ cwd: sandbox.root, launch: command.launch })
  const { walls, written, mayRunOn } = await command.outcome(output)
  const lentWrites = written.filter((folder) => !isCache(folder))
  return { ending, output: output.replaceAll(sandbox.root, () => projectRoot), walls, lentWrites, mayRunOn }
}

/** The changes that may be offered. A rule that denies a path to the file tools denies it to commands too. */
export function allowedChangesOf(
  { changes, unstorable }: Collected,
  settings: ProjectSettings,
): { changes: Change[]; refused: string[] } {
  const denyingRule = denyMatcher(settings.current(), 'write')
  const refused = unstorable.map(({ path, reason }) => `${path}: ${UNSTORABLE[reason]}`)
  const allowed = changes.filter(({ path }) => {
    const rule = denyingRule(path)
    if (rule) refused.push(`${path}: the rule ${rule} denies it`)
    return !rule
  })
  return { changes: allowed, refused }
}
