// What the command line says of a draft.
import type { DraftRun, DraftStatus, SandboxSupport } from '../../../shared/draft'
import type { EntryFile } from '../../../shared/timeline'
import { entryFileOf } from '../../history/file-state'
import { byPath } from '../../history/project-path'
import type { Drafts } from '../../review/draft/drafts'
import { listedFiles } from '../../review/file-list'
import { changesOfFiles, type FileUnderReview } from '../../review/file/file-under-review'
import { listOf } from '../../review/wording'
import { counted } from '../../text/words'
import { fileLines } from './lines'

/** A move is both of its ends. */
export const keptFilesOf = (files: FileUnderReview[]): EntryFile[] =>
  changesOfFiles(listedFiles(files), 'kept')
    .map((change) => entryFileOf(change, change.movedFrom))
    .sort(byPath)

export const conflictsOf = (files: FileUnderReview[]): string[] => files.flatMap(({ conflict }) => conflict ?? [])

export const noSandboxWarning = ({ cause, cure }: SandboxSupport, consequence: string): string =>
  [`There is no sandbox, so ${consequence}, and writes in ignored folders and .git are real.`, cause, cure]
    .filter(Boolean)
    .join(' ')

function describeRun({ command, status, current, whyStale, reportedBy, isUntold }: DraftRun): string {
  if (typeof status !== 'number') return `    ${command}: ${status.replace('-', ' ')}`
  if (isUntold) return `    ${command}: ran, but hides whether it passed`
  const ending = status === 0 ? 'passed' : `failed with status ${status}`
  if (reportedBy) return `    ${command}: ${ending}, says ${reportedBy}`
  return `    ${command}: ${ending}${current ? ' on exactly this' : `, but is stale. ${whyStale}`}`
}

/** Its files, its conflicts and the last run of each test. */
export function contentLines(files: FileUnderReview[], { runs }: DraftStatus): string[] {
  const lastTests = new Map(runs.filter(({ isTest }) => isTest).map((run) => [run.command, run]))
  return [
    ...fileLines(keptFilesOf(files)),
    ...conflictsOf(files).map((conflict) => `    Conflict: ${conflict}`),
    ...[...lastTests.values()].map(describeRun),
  ]
}

export function unappliedLines({ lent, leftovers }: DraftStatus): string[] {
  const paths = [...lent.map(({ folder }) => folder), ...leftovers]
  return paths.length > 0 ? [`What commands wrote in these never reaches the project: ${listOf(paths)}`] : []
}

/** For the end of a turn or a program. */
export async function describeDraft(drafts: Drafts, id: string): Promise<string[]> {
  const [files, status] = [await drafts.presentFiles(id), await drafts.status(id)]
  const count = keptFilesOf(files).length
  if (count === 0) return [`Draft ${id} holds no change.`, ...unappliedLines(status)]
  return [
    `Draft ${id} changes ${counted(count, 'file')}. Nothing is applied yet.`,
    ...contentLines(files, status),
    ...unappliedLines(status),
    `Review it in the app or with: stet draft diff ${id}`,
    `Write it with: stet draft apply ${id}`,
  ]
}
