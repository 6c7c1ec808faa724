import type { EntrySummary } from '../../../shared/timeline'
import { plural, showToast } from '../../ui'
import { previewRestore } from '../dialog-store'

/** Says what a restore did, and offers the way back from it. */
export function announceRestore(entry: EntrySummary | null): void {
  if (!entry) return showToast('No file had to change.')
  showToast(`Restored ${plural(entry.fileCount, 'file')}.`, {
    label: 'Undo',
    run: () => previewRestore({ kind: 'undo', entries: [entry.id] }),
  })
}
