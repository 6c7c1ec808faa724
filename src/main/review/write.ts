import { denyMatcher } from '../permissions/path-rules'
import { messageOf, UserError } from '../support/errors'
import type { Cause } from '../workspace/types'
import { draftFilesOf, pathsOf, type Change } from './change'
import { settingsProblem } from './file-rules'
import type { Parts } from './parts'
import type { Proposal } from './proposals'

export const isAsChecked = ({ revision, rebased, skippedHooks }: Proposal): boolean =>
  revision === 1 && !rebased && !skippedHooks

/** Rules and hooks allowed what the agent proposed, but a card can wait long, and its bytes can change. */
export async function assertWritable(
  { settings, hooks }: Parts,
  changes: Change[],
  isAsProposed: boolean,
): Promise<void> {
  const denyingRule = denyMatcher(settings.current(), 'write')
  for (const path of pathsOf(changes)) {
    const rule = denyingRule(path)
    if (rule) throw new UserError(`The rule ${rule} now denies changes to ${path}, so nothing was written.`)
  }
  for (const { path, after } of changes) {
    const problem = after && settingsProblem(path, after.bytes)
    if (problem) throw new UserError(`This would leave ${path} invalid, so nothing was written: ${problem}`)
  }
  const refusal = isAsProposed ? undefined : await hooks.before(draftFilesOf(changes))
  if (refusal) throw new UserError(refusal)
}

/** Gives what the agent should hear. It never throws, since the write has happened. */
export async function runAfterHooks({ hooks }: Parts, changes: Change[], cause: Cause): Promise<string | undefined> {
  const written = changes.flatMap(({ path, after }) => (after ? [path] : []))
  return hooks.after(written, cause).catch((error: unknown) => `The hooks after the write failed: ${messageOf(error)}`)
}
