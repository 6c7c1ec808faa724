// Each file in released-formats is a dump of what one released format stored for one of two small jobs. Never change one.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from '../../../src/main/store/database'
import { openStore } from '../../../src/main/store/store'
import { openCore, read } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { driveReview } from '../../support/review-driver'
import type { Files } from '../../support/scratch'
import { OTHER_APIS } from '../../support/providers/scripted-provider'
import { startScriptedApi } from '../../support/scripted-api'
import { serve } from '../providers/helpers'

const DUMPS = join(import.meta.dirname, 'released-formats')

const dumpsLike = (name: RegExp) => readdirSync(DUMPS).filter((dump) => name.test(dump))

async function openDump(dump: string, files: Files) {
  const { root, home } = scratch(files)
  const store = openStore({ home, root })
  store.close()
  for (const name of readdirSync(store.folder)) rmSync(join(store.folder, name), { recursive: true })
  const db = openDatabase(store.file)
  db.exec(readFileSync(join(DUMPS, dump), 'utf8'))
  db.close()

  const api = await startScriptedApi()
  onTestFinished(api.close)
  const text = (path: string) => readFileSync(join(root, path), 'utf8')
  return { ...(await openCore({ root, home, api })), api, text }
}

test.each(dumpsLike(/\d\.sql$/))('the data of %s opens whole', async (dump) => {
  const { workspace, conversations, chat, api, text } = await openDump(dump, { 'a.txt': '\uFEFFONE\r\ntwo\r\n' })
  expect(workspace.entriesAfter(0).map(({ author, files }) => [author, files[0].path])).toEqual([
    ['agent', 'a.txt'],
    ['command', 'large.txt'],
  ])

  const { itemsOf, decide, turn } = chat(conversations.list('tidy')[0].id)
  expect(await itemsOf('reply')).toMatchObject([{ text: 'Both are done.' }])
  await decide('accept')
  expect(text('a.txt')).toBe('\uFEFFONE\r\nTWO\r\n')
  expect([await turn('Go on'), api.refusals]).toEqual([{ outcome: 'done' }, []])
  expect(JSON.stringify(api.requests[0].body.messages)).toContain('Read first.')

  await workspace.restore({ kind: 'rewind', entry: 1 })
  expect([text('a.txt'), text('large.txt')]).toEqual(['\uFEFFone\r\ntwo\r\n', 'the same line\n'.repeat(10_000)])
})

test.each(dumpsLike(/draft\.sql$/))(
  'the staged edits of %s open as a draft, beside its settled cards',
  async (dump) => {
    const files = { 'a.txt': 'one\r\ntwo\r\n', 'old.txt': 'moved\n', 'gone.txt': 'gone\n', 'r.txt': 'right\n' }
    const { root, reviews, conversations, chat, api, text } = await openDump(dump, files)
    const [staging, rejected] = ['Stage', 'Write one'].map((words) => chat(conversations.list(words)[0].id))
    const statusesOf = ({ id }: { id: string }) => reviews.cardsOf(id).map(({ status }) => status)
    expect([staging.summary().mode, statusesOf(rejected)]).toEqual(['draft', ['rejected']])
    expect(statusesOf(staging)).toEqual(['reverted', ...Array(6).fill('staged')])
    await rejected.turn()
    expect(api.requests.at(-1)!.told).toContain('Not that one')

    api.reply(read('new.txt'))
    await staging.turn()
    expect([api.requests.at(-1)!.results[0].text, api.refusals]).toEqual([
      expect.stringContaining('moved and edited'),
      [],
    ])
    const draft = driveReview(reviews, reviews.drafting.drafts.of(staging.id)!.id)
    expect(await draft.row('new.txt')).toMatchObject({ movedFrom: 'old.txt' })
    await draft.decide('accept')
    expect(readdirSync(root)).toEqual(['a.txt', 'dir', 'new.txt', 'r.txt'])
    expect(['a.txt', 'new.txt', 'dir/made.txt'].map(text)).toEqual(['ONE\r\nTWO\r\n', 'moved and edited\n', 'made\n'])
    expect(statusesOf(staging)).toEqual(['reverted', ...Array(6).fill('applied')])
  },
)

test('a conversation of format 1 goes on with each other provider, and then with its own again', async () => {
  const { conversations, chat, api, settings } = await openDump('format-1.sql', { 'a.txt': '\uFEFFONE\r\ntwo\r\n' })
  const { id, turn, decide } = chat(conversations.list('tidy')[0].id)
  await decide('accept')
  for (const provider of OTHER_APIS) {
    const server = await serve(provider, { key: `key-of-${provider}` })
    settings.values.providers = { [provider]: server.setting }
    server.reply({ calls: [{ name: 'Read', input: { file_path: 'a.txt' } }] })
    await conversations.configure(id, { provider })
    expect(await turn('Go on')).toEqual({ outcome: 'done' })
    expect(server.last().sent.match(/Both are done|Read first|toolu_/g)).toEqual(['Both are done'])
  }
  await conversations.configure(id, { provider: 'anthropic' })
  expect([await turn('Go on'), api.refusals]).toEqual([{ outcome: 'done' }, []])
  expect(JSON.stringify(api.requests[0].body.messages)).toContain('Read first.')
})
