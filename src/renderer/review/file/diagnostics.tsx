import { CircleCheck, CircleDashed, CircleHelp, CircleX, TriangleAlert } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { FileDiagnostics, Problem } from '../../../shared/review'
import { Strip } from '../../diff/notes'
import type { Place } from '../../diff/places'
import { plural } from '../../ui'
import styles from './file.module.css'

const MOST_LINES_LISTED = 8
/** A file with no server is answered for within this time, and its card then never changes height. */
const QUIET_MS = 400

export interface PlacedProblem extends Problem {
  /** An introduced problem is in the new text, a fixed one in the old. */
  side: Place['side']
}

export function problemsOf(diagnostics: FileDiagnostics | undefined): PlacedProblem[] {
  if (diagnostics?.state !== 'checked') return []
  return [
    ...diagnostics.introduced.map((problem) => ({ ...problem, side: 'new' as const })),
    ...diagnostics.fixed.map((problem) => ({ ...problem, side: 'old' as const })),
  ]
}

export function ProblemRow({ problem }: { problem: PlacedProblem }): ReactNode {
  const { side, severity, message } = problem
  if (side === 'old') {
    return (
      <Strip icon={CircleCheck} tone="good">
        Fixed: {message}
      </Strip>
    )
  }
  return (
    <Strip icon={severity === 'error' ? CircleX : TriangleAlert} tone={severity === 'error' ? 'danger' : 'warning'}>
      New {severity}: {message}
    </Strip>
  )
}

function countOf(problems: Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length
  const warnings = problems.length - errors
  return [errors > 0 && plural(errors, 'error'), warnings > 0 && plural(warnings, 'warning')]
    .filter(Boolean)
    .join(' and ')
}

interface SummaryProps {
  /** Undefined while the server is at work. */
  diagnostics: FileDiagnostics | undefined
  onShow: (place: Place) => void
}

export function DiagnosticsSummary({ diagnostics, onShow }: SummaryProps): ReactNode {
  const [isQuiet, setIsQuiet] = useState(true)
  useEffect(() => {
    const timer = setTimeout(() => setIsQuiet(false), QUIET_MS)
    return () => clearTimeout(timer)
  }, [])
  const [isUnsupported, setIsUnsupported] = useState(false)
  if (diagnostics && isUnsupported !== (diagnostics.state === 'unsupported')) setIsUnsupported(!isUnsupported)

  if (diagnostics?.state === 'unsupported' || (!diagnostics && (isQuiet || isUnsupported))) return null
  if (!diagnostics) {
    return (
      <Strip icon={CircleDashed} role="status">
        Checking for problems…
      </Strip>
    )
  }
  if (diagnostics.state === 'unavailable') {
    return (
      <Strip icon={CircleHelp} role="status">
        Not checked. {diagnostics.reason}
      </Strip>
    )
  }
  const { introduced, fixed, server } = diagnostics
  const hasErrors = introduced.some(({ severity }) => severity === 'error')
  const [icon, tone] = hasErrors
    ? ([CircleX, 'danger'] as const)
    : introduced.length > 0
      ? ([TriangleAlert, 'warning'] as const)
      : ([CircleCheck, 'good'] as const)
  const lines = [...new Set(introduced.map(({ line }) => line))].slice(0, MOST_LINES_LISTED)
  return (
    <Strip icon={icon} tone={tone} role="status" action={<span className={styles.server}>{server}</span>}>
      {introduced.length > 0 ? `Introduces ${countOf(introduced)}` : 'No new problems in this file'}
      {fixed.length > 0 && `, fixes ${countOf(fixed)}`}.
      {lines.map((line) => (
        <button key={line} type="button" className={styles.link} onClick={() => onShow({ side: 'new', line })}>
          Line {line}
        </button>
      ))}
    </Strip>
  )
}
