import type { MouseEvent } from 'react'
import type { ChangedDiff } from '../../shared/changes'
import { call } from '../core'
import { previewRestore } from '../timeline/dialog-store'
import { showError, showToast } from '../ui'
import type { ChangesView } from './view'

/** What a click does that reverts a hunk, or else the file. */
export function reverting({ since, refocus }: ChangesView, { path, version }: ChangedDiff, hunk?: string) {
  return ({ detail: clicks }: MouseEvent): void => {
    // The next hunk's button may land where this one was.
    if (clicks > 1) return
    refocus()
    call('changes.revert', { since, path, version, hunk }).then(
      (entry) =>
        showToast(`Reverted ${hunk ? 'a hunk of ' : ''}${path}`, {
          label: 'Undo',
          run: () => previewRestore({ kind: 'undo', entries: [entry] }),
        }),
      showError,
    )
  }
}
