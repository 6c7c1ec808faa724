import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { damageMarkOf } from '../../../src/main/store/database'
import { openStore, type Store } from '../../../src/main/store/store'
import { bash, openCore, read, startAgent, write } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { noise } from '../history/noise'
import { edit, rewind, story, textOf } from '../workspace/helpers'

const PAGE = 4096

/** A copy of a closed store in a fresh home, with the chosen pages overwritten and the damage already met. */
function damaged(store: Store, root: string, isChosen: (page: Buffer, index: number) => boolean) {
  const { home } = scratch()
  cpSync(store.home, home, { recursive: true })
  const file = store.file.replace(store.home, home)
  const bytes = readFileSync(file)
  let count = 0
  for (let index = 1; index < bytes.length / PAGE; index++) {
    const page = bytes.subarray(index * PAGE, (index + 1) * PAGE)
    if (isChosen(page, index) && ++count) page.fill(0xee)
  }
  expect(count).toBeGreaterThan(0)
  writeFileSync(file, bytes)
  writeFileSync(damageMarkOf(file), '')
  return { root, home }
}

test("damage in a conversation's pages costs neither the file history nor the other conversations", async () => {
  const agent = await startAgent({ 'a.txt': 'mine\n', 'long.txt': `${'marker '.repeat(100)}\n`.repeat(5) })
  const { api, root, store } = agent
  const other = agent.chat()
  api.reply('Untouched.')
  await other.turn('Hello')
  api.reply('Room. '.repeat(3000))
  await agent.turn('Begin')
  for (const call of [read('a.txt'), write('a.txt', 'agent\n'), read('long.txt'), read('a.txt')]) api.reply(call)
  api.reply('Done.')
  await agent.turn()
  await agent.close()

  const core = await openCore({ ...damaged(store, root, (page) => page.includes('marker marker')), api })
  expect(core.store.warnings).toEqual([
    expect.stringContaining('part of the conversations was lost, and the rest is whole'),
  ])
  expect(await core.chat(other.id).itemsOf('reply')).toMatchObject([{ text: 'Untouched.' }])
  await rewind(core.workspace, { id: 1 })
  expect(textOf(core, 'a.txt')).toBe('mine\n')
  api.reply('Still here.')
  expect(await core.chat(agent.id).turn('Go on')).toEqual({ outcome: 'done' })
})

test('copies that were lost are stored again from the disk', async () => {
  const content = noise(3000)
  const first = await openTestWorkspace({ a: content })
  await first.close()
  const place = damaged(first.store, first.root, (page) => page.includes(content.subarray(100, 120)))
  const { workspace, store } = await reopenWorkspace(place)
  expect(store.warnings).toEqual([expect.stringContaining('part of the copies of files')])
  await workspace.sweep()
  writeFileSync(`${place.root}/a`, 'gone')
  await workspace.sweep()
  await rewind(workspace, { id: 1 })
  expect(readFileSync(`${place.root}/a`).equals(content)).toBe(true)
})

const many = (text: string) => Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`f${100 + index}`, text]))

test('an entry that lost some of its files says so, and the entries around it are whole', async () => {
  const first = await openTestWorkspace({ a: 'mine' })
  for (const files of [{ a: 'one' }, many('x'), { a: 'two' }]) await edit(first.workspace, files)
  await first.close()
  const place = damaged(first.store, first.root, (page) => page.includes('f150'))
  const { workspace } = await reopenWorkspace(place)
  await workspace.sweep()
  const entries = workspace.entriesAfter(0)
  expect(entries.map(({ label }) => label)).toEqual(['Edit', 'Edit (some of its files were lost to damage)', 'Edit'])
  expect(entries[1].fileCount).toBeGreaterThan(50)
  await rewind(workspace, { id: 1 }, ['a'])
  expect(textOf(place, 'a')).toBe('mine')
})

test('files whose rows were lost are not taken for new ones', async () => {
  const first = await openTestWorkspace(many('x'))
  await first.close()
  const { workspace } = await reopenWorkspace(damaged(first.store, first.root, (page) => page.includes('f150')))
  await workspace.sweep()
  expect(story(workspace)).toEqual([])
})

test('whichever page is damaged, the project opens on a sound database', { timeout: 240_000 }, async () => {
  const agent = await startAgent({ 'a.txt': 'mine\n' })
  for (const reply of [read('a.txt'), write('a.txt', 'agent\n'), bash('seq 9000 > b.txt'), 'Done.'])
    agent.api.reply(reply)
  await agent.turn()
  await agent.close()
  for (let chosen = 1; chosen < readFileSync(agent.store.file).length / PAGE; chosen++) {
    const store = openStore(damaged(agent.store, agent.root, (_, index) => index === chosen))
    const found = [
      store.warnings.length,
      store.db.all('PRAGMA integrity_check'),
      store.db.all('PRAGMA foreign_key_check'),
    ]
    store.close()
    expect(found, `page ${chosen}`).toEqual([1, [{ integrity_check: 'ok' }], []])
  }
})
