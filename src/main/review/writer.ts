import type { ContentBytes } from '../history/file-content'
import type { Change } from '../history/file-state'
import { denyMatcher } from '../permissions/path-rules'
import type { WriteHooks } from '../permissions/write-hooks'
import type { ProjectSettings } from '../settings/types'
import { messageOf, UserError } from '../support/errors'
import type { Workspace } from '../workspace/types'
import { isProjectSettings, settingsProblem } from './file-rules'
import type { Review } from './records'

/** Writes what a review keeps. Its id is the tag of the entry, so the write and the settling are one transaction. */
export interface ReviewWriter {
  /** Rules and hooks allowed what the agent proposed, but a review can wait long, and its bytes can change. */
  assertWritable(changes: Change[], unseenByHooks: Change[], signal: AbortSignal): Promise<void>
  write(review: Review, changes: Change[], bytes?: ContentBytes): Promise<void>
  /** Gives what the agent should hear. It never throws, since the write has happened. */
  runAfterHooks(review: Review, changes: Change[], signal?: AbortSignal): Promise<string | undefined>
}

export function createReviewWriter(workspace: Workspace, settings: ProjectSettings, hooks: WriteHooks): ReviewWriter {
  return {
    async assertWritable(changes, unseenByHooks, signal) {
      const denyingRule = denyMatcher(settings.current(), 'write')
      for (const { path, after } of changes) {
        const rule = denyingRule(path)
        if (rule) throw new UserError(`The rule ${rule} now denies changes to ${path}, so nothing was written.`)
        const bytes = isProjectSettings(path) && after?.kind === 'file' && (await workspace.contents.read(after.hash))
        const problem = bytes && settingsProblem(path, bytes)
        if (problem) throw new UserError(`This would leave ${path} invalid, so nothing was written: ${problem}`)
      }
      const refusal = await hooks.before(unseenByHooks, undefined, signal)
      if (refusal) throw new UserError(refusal)
    },
    async write({ id, cause }, changes, bytes) {
      await workspace.apply(changes, { ...cause, tag: id }, bytes)
    },
    async runAfterHooks({ cause, skipsHooks }, changes, signal) {
      if (skipsHooks) return undefined
      const written = changes.flatMap(({ path, after }) => (after?.kind === 'file' ? [path] : []))
      return hooks
        .after(written, cause, signal)
        .catch((error: unknown) => `The hooks after the write failed: ${messageOf(error)}`)
    },
  }
}
