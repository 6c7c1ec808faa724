import { normalize } from 'node:path'
import { parseCircular, parseDependencyTree } from 'dpdm'
import { expect, test } from 'vitest'

test('no file of src imports itself through others, not even for a type', async () => {
  const tree = await parseDependencyTree('src/**/*.{ts,tsx}', { transform: false })
  expect(tree[normalize('src/shared/settings.ts')]?.map(({ id }) => id)).toContain(
    normalize('src/shared/settings-schema.ts'),
  )
  expect(parseCircular(tree).map((circle) => circle.join(' → '))).toEqual([])
})
