import { useCallback } from 'react'
import { getPreference, setPreference, usePreference } from '../ui'
import { EMPTY_DRAFT, type Draft } from './draft'

/** `id` is a proposal's or, for a batch, its conversation's. */
const nameOf = (id: string): string => `review.draft.${id}`

export type UpdateDraft = (change: (draft: Draft) => Partial<Draft>) => void

/** Kept as a preference, so that it survives scrolling away, a reload and a restart. */
export function useDraft(id: string): [Draft, UpdateDraft] {
  const [draft] = usePreference(nameOf(id), EMPTY_DRAFT)
  const update = useCallback<UpdateDraft>(
    (change) => {
      const present = getPreference(nameOf(id), EMPTY_DRAFT)
      setPreference(nameOf(id), { ...present, ...change(present) })
    },
    [id],
  )
  return [draft, update]
}

export function hasUnsentChoices(id: string): boolean {
  const { rejectedHunks, rejectedFiles, comments, reason, editing } = getPreference(nameOf(id), EMPTY_DRAFT)
  return editing !== undefined || [rejectedHunks, rejectedFiles, comments, reason].some(({ length }) => length > 0)
}

export function forgetDraft(id: string): void {
  if (getPreference(nameOf(id), null) !== null) setPreference(nameOf(id), null)
}
