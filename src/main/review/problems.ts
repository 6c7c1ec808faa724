// Asks a language server what a change to the project itself does to one file.
import type { FileDiagnostics } from '../../shared/review'
import { MOST_CHECKED_BYTES, type Diagnostics } from '../diagnostics/types'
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
export type FindProblems = (changes: Change[], query: ProblemQuery) => Promise<FileDiagnostics>

export const isSmallEnough = ({ before, after }: Change): boolean =>
  [before, after].every((state) => state?.kind !== 'file' || state.size <= MOST_CHECKED_BYTES)

export function problemFinderOf(diagnostics: Diagnostics, contents: Workspace['contents']): FindProblems {
  const load = async (state: FileState): Promise<{ bytes: Buffer } | null> =>
    state?.kind === 'file' ? { bytes: await contents.read(state.hash) } : null

  return async (changes, query) => {
    if (!diagnostics.covers(query.path)) return { state: 'unsupported' }
    const isAsked = ({ path }: Change): boolean => path === query.path || path === query.movedFrom
    const relevant = changes.filter(
      (change) => isAsked(change) || (diagnostics.covers(change.path) && isSmallEnough(change)),
    )
    if (relevant.length > MOST_CHANGED_FILES) return { state: 'unavailable', reason: TOO_MANY_FILES }
    const [before, after] = [new Map<string, { bytes: Buffer } | null>(), new Map<string, { bytes: Buffer } | null>()]
    for (const change of relevant) {
      before.set(change.path, await load(change.before))
      after.set(change.path, await load(change.after))
    }
    return diagnostics.check({ ...query, before, after })
  }
}
