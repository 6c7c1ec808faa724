import type { FileDiff } from '../../../shared/diff'
import type { ReviewedFile } from '../../../shared/review'
import { call } from '../../core'
import { changedSpan, lineOn, type Place } from '../../diff/places'
import { showError } from '../../ui'
import { keptLine, keptText, type Section } from '../sections'
import { setUnsavedEdit, unsavedEditOf } from '../state/unsaved-edit'
import { changeView, showFile } from '../state/view'

/** In characters. The text is saved as it is typed, which for a longer one would be felt. */
const LONGEST_EDITABLE_TEXT = 1_000_000

export function canEdit(file: ReviewedFile, { text, cell }: Section): boolean {
  const isDeleted = file.change === 'deleted' || cell?.change === 'deleted'
  const isShort = !text.hunksOnly && text.after.length <= LONGEST_EDITABLE_TEXT
  return !isDeleted && file.mark !== 'unchanged' && !file.conflict && isShort
}

export function startEditing(review: string, { id: file, path }: ReviewedFile, section: Section, place?: Place): void {
  if (unsavedEditOf(review)) return
  const { cellId } = section
  const text = keptText(section)
  showFile(review, { file, cellId, place })
  changeView(review, { editLine: keptLine(section, place ?? firstChange(section)) })
  setUnsavedEdit(review, { file, path, cellId, base: text, text })
}

function firstChange({ text }: Pick<Section, 'text'>): Place {
  return text.hunks[0] ? changedSpan(text.hunks[0]).first : { side: 'new', line: 1 }
}

/** `onDisk` is the side of the diff that the file holds now. */
export function isOnDisk({ change, movedFrom }: FileDiff, onDisk: Place['side']): boolean {
  return onDisk === 'new' ? change !== 'deleted' : change !== 'added' || movedFrom !== undefined
}

export function openInEditor(file: FileDiff, onDisk: Place['side'], place?: Place): void {
  if (!isOnDisk(file, onDisk)) return
  const text = file.body.kind === 'text' ? file.body : undefined
  const line = text ? lineOn(onDisk, text, place ?? firstChange({ text })) : 1
  const path = onDisk === 'old' ? (file.movedFrom ?? file.path) : file.path
  call('review.openInEditor', { path, line }).catch(showError)
}
