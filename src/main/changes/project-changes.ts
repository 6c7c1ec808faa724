import type { Publish } from '../../shared/contract'
import type { GitState } from '../../shared/git'
import { openRepository, type Repository } from '../git/repository'
import { watchRepository } from '../git/watch'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import { createDiffer, type Differ } from '../text/diff/differ'
import type { Workspace } from '../workspace/types'
import { Changes } from './changes'
import { Commits } from './commits'
import { gitStateOf } from './git-state'

export interface ProjectChanges {
  changes: Changes
  commits: Commits
  differ: Differ
  gitState(): Promise<GitState>
  close(): Promise<void>
}

interface Options {
  workspace: Workspace
  settings: Pick<ProjectSettings, 'isTrusted'>
  watch: boolean
  publish: Publish
  report: Report
}

/** Puts the parts together for one project. Git is not run until something is asked. */
export function createProjectChanges({ workspace, settings, watch, publish, report }: Options): ProjectChanges {
  const { root, timeline } = workspace
  const openedAt = Date.now()
  const differ = createDiffer()
  const open = (): Promise<Repository | undefined> => openRepository(root, settings.isTrusted())
  const changes = new Changes(workspace, differ, open)
  const commits = new Commits(changes, workspace, differ, publish)
  const stopWatching = watch ? watchRepository(root, () => publish({ type: 'git.changed' }), report) : undefined
  return {
    ...{ changes, commits, differ },
    gitState() {
      const [first] = timeline.entries({}, { limit: 1, fileLimit: 0 })
      const began = Math.min(openedAt, first ? Date.parse(first.time) : Infinity)
      // Git keeps whole seconds.
      return gitStateOf(open, began - (began % 1000))
    },
    async close() {
      stopWatching?.()
      await commits.stop().finally(differ.close)
    },
  }
}
