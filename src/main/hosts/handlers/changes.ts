import type { changesCommands, Since } from '../../../shared/changes'
import type { Handlers } from '../../../shared/command'
import type { Changes, Point } from '../../changes/changes'
import { changesOfTurn } from '../../changes/turn-changes'
import { viewFile } from '../../changes/view-file'
import type { Conversations } from '../../conversation/conversations'
import type { Drafts } from '../../review/draft/drafts'
import { proposedStates } from '../../review/file-list'
import { createSecretScan } from '../../review/secret-scan'
import type { Report } from '../../support/errors'
import type { Workspace } from '../../workspace/types'

export function changesHandlers(
  changes: Changes,
  workspace: Pick<Workspace, 'root' | 'timeline' | 'views' | 'contents'>,
  { entryAt, findFiles }: Pick<Conversations, 'entryAt' | 'findFiles'>,
  drafts: Pick<Drafts, 'of' | 'presentFiles'>,
  report: Report,
): Handlers<typeof changesCommands> {
  const scanForSecrets = createSecretScan(report)
  const pointOf = (since: Since): Point =>
    since.kind === 'message' ? entryAt(since.conversation, since.item) + 1 : 'entry' in since ? since.entry : 'commit'

  return {
    'changes.list': ({ since }) => changes.list(pointOf(since)),
    async 'changes.tally'({ since, path }) {
      const { counts, makers } = await changes.diff(pointOf(since), path)
      return { counts, makers }
    },
    async 'changes.diff'({ since, path }) {
      const diff = await changes.diff(pointOf(since), path)
      const [secrets = []] = diff.counts.added > 0 ? await scanForSecrets([diff]) : []
      return { ...diff, notes: [...diff.notes, ...secrets] }
    },
    'changes.revert': ({ since, ...request }) => changes.revert(pointOf(since), request),
    'changes.followLine': (request) => changes.followLine(request),
    'changes.ofTurn': ({ conversation, item, next }) =>
      changesOfTurn(workspace, {
        conversation,
        message: item,
        after: entryAt(conversation, item),
        before: next === undefined ? undefined : entryAt(conversation, next) + 1,
      }),
    async 'changes.viewFile'({ conversation, path }) {
      const id = conversation && drafts.of(conversation)?.id
      const draft = proposedStates(id ? await drafts.presentFiles(id) : [])
      return viewFile({ root: workspace.root, read: workspace.contents.read, draft, findFiles }, path)
    },
  }
}
