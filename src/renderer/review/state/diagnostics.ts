import pLimit from 'p-limit'
import { create } from 'zustand'
import type { FileDiagnostics, ReviewedFile, ReviewSummary } from '../../../shared/review'
import { call, on } from '../../core'
import { createAnswers, useAnswer } from './answers'

const answers = createAnswers<{ fileVersion: string; diagnostics: FileDiagnostics }>(1000)
/** The rows of the list go one at a time, and never keep an open file waiting. */
const TURNS = { file: pLimit(4), row: pLimit(1) }

/** Counts what can change a verdict from outside a review: any file of the project, its trust, and the servers. */
export const useProjectChanges = create(() => 0)
const countChange = (): void => useProjectChanges.setState((count) => count + 1, true)
on('settings.changed', countChange)
on('timeline.entry', countChange)

export interface Diagnosis {
  /** Of this very version of the file. */
  diagnostics?: FileDiagnostics
  /** Nothing else in the review or the project has changed since, either. */
  isCurrent: boolean
}

export function useDiagnostics(review: ReviewSummary, file: ReviewedFile, askedBy: keyof typeof TURNS): Diagnosis {
  const projectChanges = useProjectChanges()
  const question = {
    name: `${review.id} ${file.id}`,
    version: `${review.revision} ${file.version} ${projectChanges}`,
    ask: async () => ({
      fileVersion: file.version,
      diagnostics: await call('review.diagnostics', { id: review.id, file: file.id }),
    }),
  }
  const isWritten = file.mark !== 'rejected' && file.mark !== 'unchanged' && !file.conflict
  const { answer, isCurrent, error } = useAnswer(answers, isWritten ? question : null, TURNS[askedBy])
  if (!isWritten) return { diagnostics: { state: 'unsupported' }, isCurrent: true }
  if (error !== undefined) return { diagnostics: { state: 'unavailable', reason: error }, isCurrent: true }
  return { diagnostics: answer?.fileVersion === file.version ? answer.diagnostics : undefined, isCurrent }
}
