// Asks a language server what a change to the project itself does to its files.
import type { FileDiagnostics, UntouchedErrors } from '../../shared/review'
import { MOST_CHECKED_BYTES, type Diagnostics, type OtherFiles, type Trees } from '../diagnostics/types'
import type { Change, FileState } from '../history/file-state'
import type { Workspace } from '../workspace/types'

/** Each changed file is opened in the server for every check, which past this many would take minutes. */
export const MOST_CHANGED_FILES = 300
export const TOO_MANY_FILES = `A change of more than ${MOST_CHANGED_FILES} source files is not checked.`

export interface ProblemQuery {
  path: string
  movedFrom?: string
  encoding?: string
}

/** Compares the project without and with all of `changes`. */
export interface ProblemFinder {
  /** Servers follow an import only to a file on disk, so a change that adds one for others needs a real copy. */
  needsCopy(changes: Change[]): boolean
  inFile(changes: Change[], query: ProblemQuery): Promise<FileDiagnostics>
  inOtherFiles(changes: Change[]): Promise<OtherFiles>
}

export const errorsIn = (path: string, result: FileDiagnostics | undefined): UntouchedErrors['errors'] =>
  (result?.state === 'checked' ? result.introduced : []).flatMap(({ severity, line, message }) =>
    severity === 'error' ? [{ path, line, message }] : [],
  )

export const isSmallEnough = ({ before, after }: Change): boolean =>
  [before, after].every((state) => state?.kind !== 'file' || state.size <= MOST_CHECKED_BYTES)

export function problemFinderOf(diagnostics: Diagnostics, contents: Workspace['contents']): ProblemFinder {
  const load = async (state: FileState): Promise<{ bytes: Buffer } | null> =>
    state?.kind === 'file' ? { bytes: await contents.read(state.hash) } : null

  const isChecked = (change: Change): boolean => diagnostics.covers(change.path) && isSmallEnough(change)

  async function treesOf(changes: Change[]): Promise<Trees> {
    const [before, after] = [new Map<string, { bytes: Buffer } | null>(), new Map<string, { bytes: Buffer } | null>()]
    for (const change of changes) {
      before.set(change.path, await load(change.before))
      after.set(change.path, await load(change.after))
    }
    return { before, after }
  }

  return {
    needsCopy(changes) {
      const sources = changes.filter((change) => change.after?.kind === 'file' && isChecked(change))
      return sources.length > 1 && sources.some(({ before }) => !before)
    },
    async inFile(changes, query) {
      if (!diagnostics.covers(query.path)) return { state: 'unsupported' }
      const isAsked = ({ path }: Change): boolean => path === query.path || path === query.movedFrom
      const relevant = changes.filter((change) => isAsked(change) || isChecked(change))
      if (relevant.length > MOST_CHANGED_FILES) return { state: 'unavailable', reason: TOO_MANY_FILES }
      return diagnostics.check({ ...query, ...(await treesOf(relevant)) })
    },
    async inOtherFiles(changes) {
      const relevant = changes.filter(isChecked)
      if (relevant.length === 0 || relevant.length > MOST_CHANGED_FILES) return { results: new Map(), count: 0 }
      return diagnostics.checkOthers(await treesOf(relevant))
    },
  }
}
