import pLimit from 'p-limit'
import type { FileDiagnostics, UntouchedErrors } from '../../../shared/review'
import { serverFor } from '../../diagnostics/known-servers'
import type { ServerPoolOptions } from '../../diagnostics/server-pool'
import type { DraftFolders, OpenOptions } from '../../drafts/types'
import type { Workspace } from '../../workspace/types'
import { appliedFiles, keptChanges, proposedStates, statesOf } from '../file-list'
import { errorsIn } from '../problems'
import type { ReviewStore } from '../store'
import type { DraftErrors } from '../work-folder'
import { Baseline } from './baseline'
import { ErrorWatch } from './error-watch'
import type { OpenDraft } from './open-draft'
import { keyOfStates } from './runs'
import { SpareCopy } from './spare-copy'
import { encodingsOf, hasErrors, subjectOf, surveyOf, type Subject, type Survey } from './survey'

/** What is known of a draft with these states, on the project as it was. */
interface Known {
  key: string
  survey: Survey
  compared?: Map<string, FileDiagnostics>
}

type Kept = Required<Omit<Known, 'key'>> & Pick<Subject, 'obstacles'>

/** The new problems of drafts: for the agent as it works, and for the person in what they keep. */
export class DraftProblems {
  readonly #spare: SpareCopy
  readonly #baseline: Baseline
  readonly #watches = new Map<string, { watch: ErrorWatch; project: string }>()
  readonly #known = new Map<string, Known>()
  readonly #inTurn = pLimit(1)
  readonly #closing = new AbortController()

  constructor(
    private readonly store: ReviewStore,
    private readonly workspace: Pick<Workspace, 'latestEntryId'>,
    { folders, access }: { folders: DraftFolders; access: OpenOptions['access'] },
    private readonly options: ServerPoolOptions,
  ) {
    this.#spare = new SpareCopy(folders, access, options)
    this.#baseline = new Baseline(this.#spare, () => this.#keyOfProject())
  }

  /** For one turn in a folder that has just been brought up to date. Its servers end with `close`. */
  watch(draft: OpenDraft): { errors: DraftErrors; close(): Promise<void> } {
    const { id } = draft.record
    const project = this.#keyOfProject()
    const watch = new ErrorWatch(draft, this.#baseline, () => this.#keyOfProject(), this.options)
    this.#watches.set(id, { watch, project })
    const close = async (): Promise<void> => {
      const survey = await watch.close().finally(() => this.#watches.delete(id))
      if (survey) this.#remember(id, { key: `${project} ${keyOfStates(draft.record.states())}`, survey })
    }
    return { errors: watch, close }
  }

  async inFile(id: string, path: string): Promise<FileDiagnostics> {
    const spec = serverFor(this.options.settings.current(), path)
    if (!spec) return { state: 'unsupported' }
    const { compared, obstacles } = await this.#ofKept(id)
    const reason = obstacles.get(spec.name)
    return reason ? { state: 'unavailable', reason } : (compared.get(path) ?? { state: 'unsupported' })
  }

  async inUntouched(id: string): Promise<UntouchedErrors> {
    const { survey, compared } = await this.#ofKept(id)
    const untouched = survey.files.filter(({ isChanged }) => !isChanged)
    const errors = untouched.flatMap(({ path }) => errorsIn(path, compared.get(path)))
    const checked = untouched.filter(
      ({ path, finding }) => 'problems' in finding && compared.get(path)?.state !== 'unavailable',
    )
    return { errors, checkedCount: checked.length, fileCount: survey.untouchedCount }
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#spare.close()
  }

  #keyOfProject(): string {
    const { settings } = this.options
    return JSON.stringify([this.workspace.latestEntryId(), settings.isTrusted(), settings.current().languageServers])
  }

  #remember(id: string, known: Known): void {
    this.#known.set(id, known)
    for (const other of this.#known.keys()) if (this.store.find(other)?.status !== 'open') this.#known.delete(other)
  }

  /** One at a time, so that the questions about a page's many files share one answer. */
  #ofKept(id: string): Promise<Kept> {
    const { signal } = this.#closing
    return this.#inTurn(async () => {
      const files = this.store.files(this.store.review(id))
      const subject = await subjectOf(keptChanges(appliedFiles(files)), encodingsOf(files), this.options)
      const { shares, obstacles, changes } = subject
      if (shares.length === 0) return { obstacles, survey: { files: [], untouchedCount: 0 }, compared: new Map() }

      const [project, states] = [this.#keyOfProject(), statesOf(changes)]
      const key = `${project} ${keyOfStates(states)}`
      const live = this.#watches.get(id)
      const isLive = live?.project === project && keyOfStates(proposedStates(files)) === keyOfStates(states)
      const known = this.#known.get(id)?.key === key ? this.#known.get(id) : undefined
      const survey =
        (isLive ? await live.watch.survey() : undefined) ??
        known?.survey ??
        (await this.#spare.holding(states, signal, (inspector) => {
          inspector.follow(changes, `${project} ${keyOfStates(new Map())}`)
          return surveyOf(inspector, subject, signal)
        }))
      if (survey === known?.survey && known.compared) return { obstacles, survey, compared: known.compared }
      const worthComparing = survey.files.filter((file) => file.isChanged || hasErrors(file))
      const compared = await this.#baseline.compare(worthComparing, subject, new Map(), signal)
      this.#remember(id, { key, survey, compared })
      return { obstacles, survey, compared }
    })
  }
}
