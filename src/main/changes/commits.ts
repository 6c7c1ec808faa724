import type { Publish } from '../../shared/contract'
import type { ChosenFile, CommitResult } from '../../shared/git'
import { assertCanCommit, commit, type CommitPath } from '../git/commit'
import { headOf } from '../git/head'
import type { Repository } from '../git/repository'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import type { Recording, Workspace } from '../workspace/types'
import type { Changes } from './changes'
import { chosenParts, partsOfChanges, pathsOf, type Part } from './commit-parts'
import { asSeen } from './compared-file'

/** Chosen files, or what the entry with that tag wrote. */
export type Content = { files: ChosenFile[] } | { tag: string }

/** Makes one commit at a time. */
export class Commits {
  #running: { stop: AbortController; ended: Promise<unknown> } | undefined

  constructor(
    private readonly changes: Changes,
    private readonly workspace: Pick<Workspace, 'timeline' | 'contents' | 'startRecording'>,
    private readonly differ: Differ,
    private readonly publish: Publish,
  ) {}

  async partsOf(repository: Repository, content: Content): Promise<Part[]> {
    const { timeline, contents } = this.workspace
    const files = await this.changes.uncommitted(repository)
    if ('files' in content) return chosenParts(this.differ, files, content.files)
    const entry = timeline.tagged([content.tag]).get(content.tag)
    if (!entry) throw new UserError('The draft was not applied whole, so nothing was committed.')
    const written = [...timeline.changes({ entries: [entry.id] })]
    return partsOfChanges(this.differ, contents.read, [...files.values()], written)
  }

  async commit(content: Content, message: string): Promise<CommitResult> {
    if (this.#running) throw new UserError('A commit is being made already.')
    const stop = new AbortController()
    const result = this.#commit(content, message, stop.signal)
    this.#running = { stop, ended: Promise.allSettled([result]) }
    try {
      return await result
    } catch (error) {
      if (stop.signal.aborted) return { commit: null, output: '' }
      throw error
    } finally {
      this.#running = undefined
      this.publish({ type: 'git.changed' })
    }
  }

  /** Resolves once git and its hooks have ended. */
  async stop(): Promise<void> {
    this.#running?.stop.abort()
    await this.#running?.ended
  }

  async #commit(content: Content, message: string, signal: AbortSignal): Promise<CommitResult> {
    const repository = await this.changes.repository()
    await assertCanCommit(repository)
    const { commit: parent } = await headOf(repository)
    const parts = await this.partsOf(repository, content)
    const paths: CommitPath[] = []
    for (const part of parts) paths.push(...(await pathsOf(repository, this.differ, part)))

    // Hooks may rewrite files. Those changes go on the timeline like any command's.
    let recording: Recording | undefined
    const assertUnchanged = async (): Promise<void> => {
      const now = await this.changes.uncommitted(repository)
      for (const { file } of parts) asSeen(now, file.row)
      recording = await this.workspace.startRecording({ author: 'command', label: 'git commit' })
      if ((await headOf(repository)).commit !== parent)
        throw new UserError('Another commit was made meanwhile, so nothing was done. Look at the changes again.')
    }
    const onOutput = (output: string): void => this.publish({ type: 'git.output', output })
    return commit(repository, { paths, message, parent, assertUnchanged, signal, onOutput }).finally(() =>
      recording?.end(),
    )
  }
}
