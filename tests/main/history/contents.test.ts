import fc from 'fast-check'
import { expect, test } from 'vitest'
import { chunksOf } from '../../../src/main/history/chunking'
import { Contents } from '../../../src/main/history/contents'
import { sizeOf } from '../../../src/main/history/size'
import { hashSync } from '../../../src/main/support/hash'
import { openTestWorkspace } from '../../support/workspace'
import { edit } from '../workspace/helpers'
import { KB, MB, noise } from './noise'

test('an insertion changes only the chunks around it', () => {
  const bytes = noise(2 * MB)
  const before = new Set([...chunksOf(bytes)].map(hashSync))
  const after = [...chunksOf(Buffer.concat([bytes.subarray(0, 1000), Buffer.from('x'), bytes.subarray(1000)]))]
  expect(before.size).toBeGreaterThan(50)
  expect(after.filter((chunk) => !before.has(hashSync(chunk))).length).toBeLessThanOrEqual(2)
})

test('any series of splices reads back exactly', async () => {
  const { store } = await openTestWorkspace()
  const contents = new Contents(store.db)
  const size = fc.oneof(fc.nat(20), fc.nat(150 * KB))
  const splice = fc.record({ at: fc.oneof(fc.nat(), fc.constantFrom(0, -1)), removed: size, added: size })
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.array(splice, { minLength: 3 }), async (isUniform, splices) => {
      const fill = (length: number) => (isUniform ? Buffer.alloc(length) : noise(length, length))
      let bytes = fill(300 * KB)
      for (const { at, removed, added } of splices) {
        const start = at < 0 ? bytes.length : at % (bytes.length + 1)
        bytes = Buffer.concat([bytes.subarray(0, start), fill(added), bytes.subarray(start + removed)])
        contents.save(await contents.pack(bytes))
        expect((await new Contents(store.db).read(hashSync(bytes))).equals(bytes)).toBe(true)
      }
    }),
    { numRuns: 12 },
  )
})

test('a small edit of a large file stores little', async () => {
  const bytes = noise(2 * MB)
  const { workspace, store } = await openTestWorkspace({ large: bytes })
  const before = sizeOf(store.db)
  for (let at = 1; at <= 10; at++) {
    await edit(workspace, {
      large: Buffer.concat([bytes.subarray(0, at * 190 * KB), bytes.subarray(at * 190 * KB + 1)]),
    })
  }
  expect(sizeOf(store.db) - before).toBeLessThan(MB / 2)
})
