// Finds the problems of a copy that holds some changes: in the changed files, and in others that they may break.
import { serverFor, type ServerSpec } from '../../diagnostics/known-servers'
import type { ServerPoolOptions } from '../../diagnostics/server-pool'
import { isLeaf, type Change } from '../../history/file-state'
import { groupedBy } from '../../support/grouped-by'
import type { FileUnderReview } from '../file/file-under-review'
import { MOST_CHANGED_FILES, TOO_MANY_FILES } from '../problems'
import type { CopyInspector, Finding, Inspection } from './copy-inspector'

const MOST_UNTOUCHED_FILES = 100
const MOST_MILLISECONDS_ON_UNTOUCHED = 10_000

export interface SurveyedFile {
  spec: ServerSpec
  path: string
  /** Where it is without the changes. Unset for a new file. */
  origin?: string
  isChanged: boolean
  finding: Finding
}

export interface Survey {
  files: SurveyedFile[]
  /** How many untouched files there are in the languages of the changes, looked at or not. */
  untouchedCount: number
}

export interface Subject {
  /** The installed servers that the changes concern, each with its share of them. */
  shares: { spec: ServerSpec; changes: Change[] }[]
  /** Why a server that they concern cannot be started, by its name. */
  obstacles: Map<string, string>
  changes: Change[]
  encodings: Inspection['encodings']
}

export const encodingsOf = (files: FileUnderReview[]): Subject['encodings'] =>
  new Map(
    files.flatMap(({ base, proposed, encoding }) => [base, proposed].map(({ path }) => [path, encoding] as const)),
  )

/** `known` remembers each server's obstacle, since looking for its program is slow beside an edit. */
export async function subjectOf(
  changes: Change[],
  encodings: Subject['encodings'],
  { root, settings }: ServerPoolOptions,
  known = new Map<string, string | undefined>(),
): Promise<Subject> {
  const subject: Subject = { shares: [], obstacles: new Map(), changes, encodings }
  const files = changes.filter(({ before, after }) => isLeaf(before) || isLeaf(after))
  const current = settings.current()
  for (const [spec, share] of groupedBy(files, ({ path }) => serverFor(current, path))) {
    if (!spec) continue
    if (share.length > MOST_CHANGED_FILES) {
      subject.obstacles.set(spec.name, TOO_MANY_FILES)
      continue
    }
    const { obstacleToLaunch } = await import('../../diagnostics/launch')
    const isTrusted = settings.isTrusted()
    const key = JSON.stringify([spec.command, isTrusted])
    if (!known.has(key)) known.set(key, obstacleToLaunch(spec, root, isTrusted))
    const obstacle = known.get(key)
    if (obstacle) subject.obstacles.set(spec.name, obstacle)
    else subject.shares.push({ spec, changes: share })
  }
  return subject
}

export async function surveyOf(inspector: CopyInspector, subject: Subject, signal: AbortSignal): Promise<Survey> {
  const { relatedFiles } = await import('../../diagnostics/related-files')
  const survey: Survey = { files: [], untouchedCount: 0 }
  for (const { spec, changes } of subject.shares) {
    const origins = new Map(changes.map(({ path, before, movedFrom }) => [path, movedFrom ?? (before && path)]))
    const changed = [...origins.keys()]
    const inspection = { edited: changed, encodings: subject.encodings, signal }
    const related = await relatedFiles(inspector.copy.root, spec, { changed, most: MOST_UNTOUCHED_FILES, signal })
    const own = await inspector.inspect(spec, changed, inspection)
    const until = Date.now() + MOST_MILLISECONDS_ON_UNTOUCHED
    const hasFailed = own.size > 0 && !inspector.isRunning(spec)
    const others = hasFailed ? [] : await inspector.inspect(spec, related.paths, { ...inspection, until })
    for (const [path, finding] of new Map([...others, ...own])) {
      const isChanged = origins.has(path)
      survey.files.push({ spec, path, isChanged, finding, origin: isChanged ? (origins.get(path) ?? undefined) : path })
    }
    survey.untouchedCount += related.total
  }
  return survey
}

export const hasErrors = ({ finding }: SurveyedFile): boolean =>
  'problems' in finding && finding.problems.some(({ severity }) => severity === 'error')
