import { expect, test } from 'vitest'
import { briefLabel } from '../../../src/renderer/timeline/wording'
import type { Author } from '../../../src/shared/timeline'

test.each<[Author, string, string[], string]>([
  ['agent', 'MultiEdit src/deep/a.ts', ['src/deep/a.ts'], 'Edit a.ts'],
  ['agent', 'Move src/a.ts to lib/$&.ts', ['lib/$&.ts', 'src/a.ts'], 'Move a.ts to $&.ts'],
  ['terminal', 'rm src/a.ts', ['src/a.ts'], 'rm src/a.ts'],
])('the row of the %s for “%s” is brief', (author, label, paths, brief) => {
  const files = paths.map((path) => ({ path, change: 'modified' as const }))
  expect(briefLabel({ author, label, files })).toBe(brief)
})
