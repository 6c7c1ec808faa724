import { join } from 'node:path'
import type { SandboxSupport } from '../../../shared/draft'
import type { WriteHooks } from '../../permissions/write-hooks'
import type { HeldCopy } from '../../support/program'
import { resolvePath } from '../../workspace/paths'
import type { Workspace } from '../../workspace/types'
import type { ConversationReview } from '../types'
import type { DraftErrors, DraftWorkFolder, WorkFolder } from '../work-folder'
import type { ContainedCommands, CopyHold } from './contained-commands'
import { guestPlaceIn } from './guest-place'
import type { OpenDraft } from './open-draft'

export function projectWorkFolder(options: {
  workspace: Pick<Workspace, 'root' | 'latestEntryId'>
  review: ConversationReview
  commands: ContainedCommands
  sandbox: WorkFolder['sandbox']
  holdCopy(signal: AbortSignal): Promise<CopyHold>
  onLeave(): void
}): WorkFolder {
  const { workspace, review, commands, sandbox, holdCopy, onLeave } = options
  const { root } = workspace
  const holds: CopyHold[] = []
  return {
    resolve: (input) => resolvePath(root, input),
    locate: (path) => join(root, path),
    latestEntry: workspace.latestEntryId,
    propose: review.propose,
    sandbox,
    async runInCopy(command) {
      const hold = await holdCopy(command.signal)
      // It is kept for the turn, so that one command finds what the last one built or installed.
      holds.push(hold)
      return commands.run(hold.value, command, review)
    },
    holdCopy: async ({ signal, ...origin }) => commands.holdForProgram(await holdCopy(signal), { ...origin, review }),
    async leave() {
      onLeave()
      for (const { release } of holds) await release()
    },
  }
}

export function draftWorkFolder(options: {
  draft: OpenDraft
  /** The timeline's last entry before the folder was brought up to date. */
  latestEntry: number
  hooks: WriteHooks
  errors: DraftErrors
  holdCopy(signal: AbortSignal): Promise<HeldCopy>
  onRun(): void
  leave(): Promise<void>
}): DraftWorkFolder {
  const { draft, latestEntry, hooks, errors, holdCopy, onRun, leave } = options
  const { copy, record } = draft
  const place = { cwd: copy.sandbox.root, launch: copy.sandbox.launch, locate: copy.locate }
  const kind: SandboxSupport['kind'] | undefined = copy.isContained ? copy.support.kind : undefined
  return {
    draft: record.id,
    errors,
    resolve: copy.resolve,
    locate: copy.locate,
    latestEntry: () => latestEntry,
    async propose(proposal, signal) {
      const { changes, bytes, cause } = proposal
      const refusal = await hooks.before(changes, bytes, signal, place)
      if (refusal) return { kind: 'failed', report: refusal }
      const written = changes.flatMap(({ path, after }) => (after ? [path] : []))
      return draft.write(proposal, hooks.hasAfter() ? () => hooks.after(written, cause, signal, place) : undefined)
    },
    sandbox: () => Promise.resolve(kind),
    runInCopy: (command) => draft.run(command).finally(onRun),
    holdCopy: ({ signal }) => holdCopy(signal),
    admitGuest: (originOf) => guestPlaceIn(draft, originOf, onRun),
    leave,
  }
}
