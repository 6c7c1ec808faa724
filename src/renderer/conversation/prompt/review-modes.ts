import type { ReviewMode } from '../../../shared/settings-schema'
import type { SelectOption } from '../../ui'

export const REVIEW_MODES: SelectOption<ReviewMode>[] = [
  { value: 'review', label: 'Review each', description: 'The agent waits for your decision on every edit.' },
  { value: 'batch', label: 'Batch', description: 'Edits are staged, and you review them together.' },
  { value: 'acceptEdits', label: 'Auto-apply', description: 'Edits are written at once. Commands still ask.' },
]
