import { on } from '../../core'
import { getPreference, setPreference, usePreference } from '../../ui'

/** The text of an open editor: all that the window keeps of a review. As a preference it survives a restart. */
export interface UnsavedEdit {
  /** Unset when the file is not known any more. */
  file?: number
  path: string
  cellId?: string
  /** The kept text that the person started from. */
  base: string
  text: string
}

const nameOf = (review: string): string => `review.editor.${review}`

export const unsavedEditOf = (review: string): UnsavedEdit | undefined =>
  getPreference<UnsavedEdit | undefined>(nameOf(review), undefined)

export const useUnsavedEdit = (review: string): UnsavedEdit | undefined =>
  usePreference<UnsavedEdit | undefined>(nameOf(review), undefined)[0]

export const setUnsavedEdit = (review: string, edit: UnsavedEdit | null): void => setPreference(nameOf(review), edit)

// A rejected review keeps it, since it can be brought back.
on('review.changed', ({ review: { id, status } }) => {
  if (status === 'applied' || status === 'closed') setUnsavedEdit(id, null)
})
