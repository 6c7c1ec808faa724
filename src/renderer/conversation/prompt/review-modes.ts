import type { ReviewMode } from '../../../shared/settings-schema'
import type { SelectOption } from '../../ui'

export const REVIEW_MODES: SelectOption<ReviewMode>[] = [
  { value: 'review', label: 'Review each', description: 'The agent waits for your decision on every edit.' },
  { value: 'draft', label: 'Draft', description: 'The agent edits and tests in a private copy. You review once.' },
  { value: 'acceptEdits', label: 'Auto-apply', description: 'Edits are written at once, and can be reverted.' },
]

/** Settings and remembered choices may still hold a draft's old name. */
export const modeNamed = (name: ReviewMode | 'batch'): ReviewMode => (name === 'batch' ? 'draft' : name)
