import type { FileDiagnostics } from '../../../shared/review'
import { compareProblems } from '../../diagnostics/compare'
import type { Finding } from './copy-inspector'
import type { SurveyedFile } from './survey'

/** `before` is unset for a file that was not there. */
export function diagnosticsOf({ spec, finding }: SurveyedFile, before: Finding | undefined): FileDiagnostics {
  if ('reason' in finding) return { state: 'unavailable', ...finding }
  if (before && 'reason' in before && finding.problems.length > 0) return { state: 'unavailable', ...before }
  const known = before && 'problems' in before ? before : { text: '', problems: [] }
  return { state: 'checked', server: spec.name, ...compareProblems(known, finding) }
}
