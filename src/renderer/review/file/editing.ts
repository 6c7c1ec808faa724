import type { FileDiff } from '../../../shared/diff'
import type { ProposedFile } from '../../../shared/review'
import { call } from '../../core'
import { changedSpan, lineOn, type Place } from '../../diff/places'
import { showError } from '../../ui'
import type { Section } from '../draft'

/** In characters. The text is saved as it is typed, which for a longer one would be felt. */
const LONGEST_EDITABLE_TEXT = 1_000_000

export function canEdit(file: ProposedFile, { text, cell }: Section): boolean {
  const isDeleted = file.change === 'deleted' || cell?.change === 'deleted'
  return !isDeleted && !file.conflict && !text.hunksOnly && text.after.length <= LONGEST_EDITABLE_TEXT
}

export function firstChange({ text }: Pick<Section, 'text'>): Place {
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
