import { statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { writeConversation } from '../../../src/main/conversation/log/state'
import { createTables } from '../../../src/main/conversation/log/tables'
import { Contents } from '../../../src/main/history/contents'
import { bytesByHash, contentOf } from '../../../src/main/history/file-content'
import { hashSync } from '../../../src/main/support/hash'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { AGENT, edit, rewind, textOf } from '../workspace/helpers'
import { KB, MB, noise } from './noise'

type Opened = Awaited<ReturnType<typeof openTestWorkspace>>

const PRUNED = expect.objectContaining({ type: 'timeline.pruned' })
const inTurn = (turn: string) => ({ ...AGENT, turn })
const holds = ({ store }: Opened, content: Buffer | string) => new Contents(store.db).has(hashSync(content))
const marks = ({ workspace }: Opened) => workspace.entriesAfter(0).map(({ pruned }) => pruned)

async function pruneTo({ workspace, settings, events }: Opened, megabytes: number) {
  settings.values.historyLimitMb = megabytes
  await workspace.sweep()
  await expect.poll(() => events).toContainEqual(PRUNED)
}

test('the largest contents go first, even from an entry whose small ones stay, and the space goes back', async () => {
  const opened = await openTestWorkspace({ note: 'mine', medium: noise(100 * KB, 1) })
  const { workspace, store, events } = opened
  await edit(workspace, { note: 'agent', medium: null, built: noise(3 * MB) })
  await edit(workspace, { built: null })
  await edit(workspace, { note: 'later' })
  await pruneTo(opened, 1)

  expect(['mine', noise(100 * KB, 1), noise(3 * MB)].map((bytes) => holds(opened, bytes))).toEqual([true, true, false])
  expect(marks(opened)).toEqual([true, true, false])
  expect(events).toContainEqual(expect.objectContaining({ versions: 1, limitBytes: 1e6 }))
  expect(workspace.status().warnings).toEqual([])
  expect(statSync(store.file).size).toBeLessThan(1e6)
  await opened.close()
  const { contents } = (await reopenWorkspace(opened)).workspace
  await expect(contents.read(hashSync(noise(3 * MB)))).rejects.toThrow(/this version of built.*pruned/)
})

test('among contents of a like size the oldest go first', async () => {
  const opened = await openTestWorkspace()
  const versions = [1, 2, 3, 4, 5, 6].map((seed) => noise(300 * KB, seed))
  for (const large of versions) await edit(opened.workspace, { large })
  await pruneTo(opened, 1.3)
  expect(versions.map((bytes) => holds(opened, bytes))).toEqual([false, false, false, true, true, true])
})

test('the present files and what a review holds are spared', async () => {
  const [still, held, released] = await Promise.all([1, 2, 3].map((seed) => contentOf(noise(200 * KB, seed))))
  const opened = await openTestWorkspace({ still: still.bytes })
  const { contents } = opened.workspace
  await contents.hold('card', [held.hash], bytesByHash(held))
  await contents.hold('settled card', [released.hash], bytesByHash(released))
  contents.release('settled card')
  await pruneTo(opened, 0.01)
  const read = ({ hash }: { hash: string }) => new Contents(opened.store.db).read(hash).then(hashSync)
  expect([await read(still), await read(held), holds(opened, released.bytes)]).toEqual([still.hash, held.hash, false])
})

test('the latest turn is spared whole, and so is one that still runs in another conversation', async () => {
  const opened = await openTestWorkspace({ a: noise(MB, 0) })
  const { workspace, store } = opened
  createTables(store.db)
  writeConversation(store.db, { id: 'c', updatedAt: '', state: { turn: 'running', isMidTurn: true } as never })
  for (const [seed, turn] of ['old', 'old', 'running', 'latest', 'latest', 'latest'].entries()) {
    await edit(workspace, { a: noise(MB, seed + 1) }, inTurn(turn))
  }
  await pruneTo(opened, 1)
  expect(marks(opened)).toEqual([true, true, false, false, false, false])
  expect(workspace.status().warnings).toEqual([expect.stringContaining('historyLimitMb')])

  store.db.run('DELETE FROM conversations')
  opened.events.length = 0
  await pruneTo(opened, 0.5)
  expect(marks(opened)).toEqual([true, true, true, false, false, false])
})

test('conversations and their images do not count', async () => {
  const opened = await openTestWorkspace({ a: noise(200 * KB) }, { settings: { historyLimitMb: 1 } })
  const { workspace, store, events, close } = opened
  createTables(store.db)
  const before = workspace.status().sizeBytes
  writeConversation(store.db, { id: 'c', updatedAt: '', state: { notes: [noise(2 * MB).toString('base64')] } as never })
  expect(workspace.status().sizeBytes).toBe(before)
  for (const a of ['one', 'two']) await edit(workspace, { a })
  await close()
  expect(events).not.toContainEqual(PRUNED)
})

test('nothing is pruned while the settings, and so the limit, cannot be read', async () => {
  const opened = await openTestWorkspace({ a: 'a' })
  const { workspace, settings, close, events } = opened
  settings.problem = () => 'settings.json is not valid.'
  settings.values.historyLimitMb = 0.001
  for (const round of [1, 2, 3]) await edit(workspace, { a: noise(KB, round) })
  await workspace.sweep()
  expect(marks(opened)).toEqual([false, false, false])
  await close()
  expect(events).not.toContainEqual(PRUNED)
})

test('a limit below the present files warns, and the latest change can still be taken back', async () => {
  const opened = await openTestWorkspace({ large: noise(MB), note: 'mine' })
  const entry = await edit(opened.workspace, { large: noise(MB, 1), note: 'agent' })
  await pruneTo(opened, 0.5)
  expect(opened.workspace.status().warnings).toEqual([expect.stringContaining('historyLimitMb')])
  await rewind(opened.workspace, entry)
  expect(textOf(opened, 'note')).toBe('mine')
})
