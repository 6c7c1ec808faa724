import pLimit from 'p-limit'
import type { ChangedDiff, ChangedFile } from '../../shared/changes'
import type { Repository } from '../git/repository'
import { byPath } from '../history/project-path'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import type { KeptInput } from '../text/diff/kept-file'
import type { Workspace } from '../workspace/types'
import { asSeen, type ComparedFile } from './compared-file'
import { describeFile } from './describe'
import { revert } from './revert'
import { filesSinceCommit, type UncommittedFile } from './since-commit'
import { filesSinceEntry } from './since-entry'

/** The last commit, or just before an entry. */
export type Point = 'commit' | number

const MOST_REMEMBERED = 4

const indexed = <File extends ComparedFile>(files: File[]): Map<string, File> =>
  new Map(files.map((file) => [file.row.path, file]))

/** What differs between the project and an earlier point. */
export class Changes {
  /** The latest lists, so that a diff does not cost a look at the whole project. */
  readonly #lists = new Map<Point, ReadonlyMap<string, ComparedFile>>()
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly workspace: Workspace,
    private readonly differ: Differ,
    private readonly openRepository: () => Promise<Repository | undefined>,
  ) {}

  async repository(): Promise<Repository> {
    const repository = await this.openRepository()
    if (!repository) throw new UserError('This project is in no git repository, or git is not installed.')
    return repository
  }

  async list(point: Point): Promise<ChangedFile[]> {
    return [...(await this.#look(point)).values()].map(({ row }) => row).sort(byPath)
  }

  async uncommitted(repository: Repository): Promise<Map<string, UncommittedFile>> {
    await this.#sweep()
    return indexed(await filesSinceCommit(this.workspace, repository))
  }

  /** Of the version that was listed last. */
  async diff(point: Point, path: string): Promise<ChangedDiff> {
    const file = (this.#lists.get(point) ?? (await this.#look(point))).get(path)
    if (!file) throw new UserError(`${path} no longer differs.`)
    return describeFile(this.workspace, this.differ, file)
  }

  async revert(point: Point, request: { path: string; version: string; hunk?: string }): Promise<number> {
    return revert(this.workspace, this.differ, asSeen(await this.#look(point), request), request.hunk)
  }

  async followLine({ from, to, line }: { from: string; to: string; line: number }): Promise<number | null> {
    const { contents } = this.workspace
    if (![from, to].every(contents.has)) return null
    const textOf = async (hash: string): Promise<KeptInput> => {
      const side = { bytes: await contents.read(hash) }
      return { path: '', sides: { base: side, proposed: side, kept: side }, idPrefix: '' }
    }
    const places = [{ side: 'new', line } as const]
    const [place] = await this.differ.followLines({ from: await textOf(from), to: await textOf(to), places })
    return place && !place.isReplaced ? place.line : null
  }

  async #sweep(): Promise<void> {
    await this.workspace.whenBaselined()
    await this.workspace.sweep()
  }

  #look(point: Point): Promise<ReadonlyMap<string, ComparedFile>> {
    return this.#inTurn(async () => {
      const files =
        point === 'commit'
          ? await this.uncommitted(await this.repository())
          : indexed(await this.#sweep().then(() => filesSinceEntry(this.workspace, point)))
      this.#lists.delete(point)
      this.#lists.set(point, files)
      for (const oldest of [...this.#lists.keys()].slice(0, -MOST_REMEMBERED)) this.#lists.delete(oldest)
      return files
    })
  }
}
