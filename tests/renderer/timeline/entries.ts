import type { EntrySummary } from '../../../src/shared/timeline'

export const entry = (id: number, more: Partial<EntrySummary> = {}): EntrySummary => ({
  id,
  time: new Date(2026, 0, 10, 12).toISOString(),
  author: 'agent',
  label: `Edit ${id}`,
  ambiguous: false,
  pruned: false,
  fileCount: 1,
  files: [{ path: 'a.txt', change: 'modified' }],
  ...more,
})
