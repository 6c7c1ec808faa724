// Each file in released-formats is a dump of what one released format stored for the same small job. Never change one.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from '../../../src/main/store/database'
import { openStore } from '../../../src/main/store/store'
import { openCore } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { startScriptedApi } from '../../support/scripted-api'

const DUMPS = join(import.meta.dirname, 'released-formats')

test.each(readdirSync(DUMPS))('the data of %s opens whole', async (dump) => {
  const { root, home } = scratch({ 'a.txt': '\uFEFFONE\r\ntwo\r\n' })
  const store = openStore({ home, root })
  store.close()
  for (const name of readdirSync(store.folder)) rmSync(join(store.folder, name), { recursive: true })
  const db = openDatabase(store.file)
  db.exec(readFileSync(join(DUMPS, dump), 'utf8'))
  db.close()

  const api = await startScriptedApi()
  onTestFinished(api.close)
  const { workspace, conversations, chat } = await openCore({ root, home, api })
  const text = (path: string) => readFileSync(join(root, path), 'utf8')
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
