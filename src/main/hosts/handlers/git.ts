import type { Handlers } from '../../../shared/command'
import type { ChosenFile, gitCommands } from '../../../shared/git'
import { suggestCommitMessage, type CommittedFile } from '../../agent/commit-message'
import { unifiedDiffOf } from '../../changes/commit-parts'
import { loadState } from '../../changes/compared-file'
import { firstChoice } from '../../conversation/model-choice'
import { recentSubjectsOf } from '../../git/log'
import { changeKindOf, isLeaf } from '../../history/file-state'
import { hiddenBy } from '../../permissions/path-rules'
import type { WindowProject } from '../window-project'

const RECENT_COMMITS = 10

export function gitHandlers(
  project: Pick<WindowProject, 'changes' | 'workspace' | 'settings' | 'reviews' | 'conversations' | 'providers'>,
): Handlers<typeof gitCommands> {
  const { workspace, settings, reviews, conversations, providers } = project
  const { changes, commits, differ, gitState } = project.changes

  async function chosenFiles(files: ChosenFile[]): Promise<CommittedFile[]> {
    const parts = await commits.partsOf(await changes.repository(), { files })
    return parts.map((part) => ({ ...part.file.row, diff: () => unifiedDiffOf(differ, part) }))
  }

  async function draftFiles(id: string): Promise<CommittedFile[]> {
    const written = await reviews.drafting.drafts.changesOf(id)
    return written
      .filter(({ before, after }) => isLeaf(before) || isLeaf(after))
      .map((change) => ({
        path: change.path,
        movedFrom: change.movedFrom,
        change: changeKindOf(change),
        async diff() {
          const { path } = change
          const { bytes: before = null } = await loadState(workspace.contents.read, change.before, path)
          const { bytes: after = null } = await loadState(workspace.contents.read, change.after, path)
          return differ.unified({ path, before, after })
        },
      }))
  }

  return {
    'git.state': gitState,
    // A draft's entry is tagged with its id.
    'git.commit': ({ content, message }) =>
      commits.commit('draft' in content ? { tag: content.draft } : content, message),
    'git.stopCommit': () => commits.stop(),
    async 'git.suggestMessage'({ content, conversation }) {
      const { provider, model } = conversation ? conversations.summary(conversation) : firstChoice(settings.current())
      const isHidden = hiddenBy(settings.current())
      return suggestCommitMessage(providers.get(provider), model, {
        files: await ('draft' in content ? draftFiles(content.draft) : chosenFiles(content.files)),
        recentSubjects: await recentSubjectsOf(await changes.repository(), RECENT_COMMITS),
        isDenied: isHidden,
      })
    },
  }
}
