import { createCipheriv } from 'node:crypto'
import { statSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesByHash, contentOf } from '../../../src/main/history/file-content'
import { chunksOf } from '../../../src/main/history/chunking'
import { Contents } from '../../../src/main/history/contents'
import { sizeOf } from '../../../src/main/history/prune'
import { hashSync } from '../../../src/main/support/hash'
import { openTestWorkspace } from '../../support/workspace'
import { edit, rewind, textOf, undo } from '../workspace/helpers'

const KB = 1024
const MB = 1024 * KB

/** Bytes that do not compress, and are the same on every run. */
const noise = (size: number, seed = 0) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size))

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

test('a damaged content is an error, never wrong bytes', async () => {
  const { workspace, store } = await openTestWorkspace({ a: 'aaa', b: 'bbb' })
  store.db.run('UPDATE contents SET data = (SELECT data FROM contents WHERE hash = unhex(?))', [hashSync('bbb')])
  await expect(workspace.contents.read(hashSync('aaa'))).rejects.toThrow(/damaged/)
})

test('pruning empties the oldest entries, spares the present and what is held, and gives the space back', async () => {
  const opened = await openTestWorkspace({ still: noise(200 * KB, 99), note: 'first' })
  const { workspace, store, settings, events } = opened
  const [held, released] = [await contentOf(noise(100 * KB, 98)), await contentOf(noise(100 * KB, 97))]
  await workspace.contents.hold('card', [held.hash], bytesByHash(held))
  await workspace.contents.hold('settled card', [released.hash], bytesByHash(released))
  workspace.contents.release('settled card')
  for (let round = 1; round <= 20; round++)
    await edit(workspace, { [round % 2 ? 'large' : 'small']: noise(round % 2 ? 400 * KB : 40 * KB, round) })
  expect(workspace.status().sizeBytes).toBeGreaterThan(4 * MB)

  settings.values.historyLimitMb = 2
  await edit(workspace, { note: 'second' })
  await expect.poll(() => events).toContainEqual({ type: 'timeline.pruned' })
  expect(workspace.status()).toMatchObject({ limitBytes: 2e6, warnings: [] })
  expect(statSync(store.file).size).toBeLessThan(2e6)

  const entries = workspace.entriesAfter(0)
  const kept = entries.findIndex(({ pruned }) => !pruned)
  expect(entries.map(({ pruned }) => (pruned ? 'x' : '.')).join('')).toMatch(/^x{10,}\.{3,}$/)
  expect((await workspace.views.diff(1, 'large')).body.kind).toBe('described')
  await expect(workspace.contents.read(released.hash)).rejects.toThrow(/does not hold/)
  for (const hash of [held.hash, hashSync(noise(200 * KB, 99))])
    expect(hashSync(await workspace.contents.read(hash))).toBe(hash)
  await undo(workspace, await rewind(workspace, entries[kept]))
  expect(textOf(workspace, 'note')).toBe('second')
})

test('nothing is pruned while the settings, and so the limit, cannot be read', async () => {
  const { workspace, settings, close, events } = await openTestWorkspace({ a: 'a' })
  settings.problem = () => 'settings.json is not valid.'
  settings.values.historyLimitMb = 0.001
  for (const round of [1, 2, 3]) await edit(workspace, { a: noise(KB, round) })
  await workspace.sweep()
  expect(workspace.entriesAfter(0).map(({ pruned }) => pruned)).toEqual([false, false, false])
  await close()
  expect(events).not.toContainEqual({ type: 'timeline.pruned' })
})

test('a limit below the present files warns, and the latest change can still be taken back', async () => {
  const { workspace, events } = await openTestWorkspace({ large: noise(MB) }, { settings: { historyLimitMb: 0.5 } })
  const entry = await edit(workspace, { large: noise(MB, 1) })
  await expect.poll(() => events).toContainEqual({ type: 'timeline.pruned' })
  expect(workspace.status().warnings).toEqual([expect.stringContaining('historyLimitMb')])
  expect(await rewind(workspace, entry)).not.toBeNull()
})
