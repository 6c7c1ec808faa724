import { useEffect, useState } from 'react'
import type { ReviewedDiff, ReviewedFile } from '../../../shared/review'
import { hasSameLines } from '../../diff/same-lines'
import { sectionIn, sectionsOf } from '../sections'
import { useDiff } from '../state/diffs'
import { changeView, viewOf } from '../state/view'

/** A row and a diff of one version, so that each comment stands under its own line. */
export interface DrawnFile {
  file: ReviewedFile
  diff: ReviewedDiff
}

const keepsLines = (drawn: ReviewedDiff, next: ReviewedDiff): boolean =>
  sectionsOf(drawn).every(({ cellId, text }) => {
    const section = sectionIn(next, cellId)
    return section !== undefined && hasSameLines(text, section.text)
  })

/** The old version stays until the new one is here, and while drawing that would take a field from under the keys. */
export function useDrawnFile(
  review: string,
  file: ReviewedFile,
  isTyping: boolean,
): { drawn?: DrawnFile; isHeld: boolean; error?: string; retry: () => void } {
  const { answer: diff, isCurrent, error, retry } = useDiff(review, file)
  const [drawn, setDrawn] = useState<DrawnFile>()
  const isHeld = isTyping && drawn !== undefined && diff !== undefined && !keepsLines(drawn.diff, diff)
  if (diff && isCurrent && !isHeld && (drawn?.file !== file || drawn.diff !== diff)) setDrawn({ file, diff })

  const isBehind = drawn?.file.version !== file.version && error === undefined
  useEffect(() => {
    if (!isBehind) return
    const count = (step: number): void => changeView(review, { filesBehind: viewOf(review).filesBehind + step })
    count(1)
    return () => count(-1)
  }, [review, isBehind])

  return { drawn, isHeld, error, retry }
}
