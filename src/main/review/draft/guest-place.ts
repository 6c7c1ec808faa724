import { resolvePath } from '../../workspace/paths'
import type { GuestPlace, OriginOf } from '../work-folder'
import { isCache } from './copy-commands'
import type { OpenDraft } from './open-draft'

export function guestPlaceIn(draft: OpenDraft, originOf: OriginOf, onRun: () => void): GuestPlace {
  const { copy } = draft
  const { sandbox } = copy
  const contained = sandbox.command()
  let lentWritesSince: (() => Promise<string[]>) | undefined

  return {
    cwd: sandbox.root,
    isContained: copy.isContained,
    async launch(program) {
      lentWritesSince = await sandbox.watchLent()
      return contained.launch(program)
    },
    // With no sandbox, the project's own path and a lent folder both lead to the real files.
    pathInDraft: (named) => (copy.isContained ? copy.resolve(named) : resolvePath(copy.root, named)).path,
    collect: () => draft.collect(),
    async beforeCommand() {
      lentWritesSince = await sandbox.watchLent()
    },
    async afterCommand(output, run) {
      const { walls } = await contained.outcome(output)
      const lentWrites = ((await lentWritesSince?.()) ?? []).filter((folder) => !isCache(folder))
      lentWritesSince = await sandbox.watchLent()
      if (run) {
        draft.addReportedRun({ ...run, lentWrites }, output)
        onRun()
      }
      return { walls, lentWrites }
    },
    leave: draft.admitGuest(originOf),
  }
}
