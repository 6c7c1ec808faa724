import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, edit, read, startAgent, write } from '../../support/conversations'

const lines = (first: string, middle: string, last: string) => `${first}\n1\n2\n3\n${middle}\n4\n5\n6\n${last}\n`

/** Two turns that each edit a file, and then an edit of the person's own. */
async function twoTurns() {
  const s = await startAgent({ 'a.txt': lines('a', 'b', 'c') })
  s.api.reply(read('a.txt'))
  s.api.reply(edit('a.txt', 'a', 'A'))
  await s.turn('First')
  s.api.reply(edit('a.txt', 'b', 'B'), write('new.txt', 'new'))
  await s.turn('Second')
  s.put({ 'a.txt': lines('A', 'B', 'mine') })
  const [first, second] = await s.itemsOf('user')
  return { ...s, first: first.id, second: second.id, sent: () => JSON.stringify(s.api.requests.at(-1)!.body) }
}

test("going back in both undoes the later edits, spares the person's, and keeps the branch", async () => {
  const s = await twoTurns()
  const { preview } = (await s.conversations.previewGoBack(s.id, s.second))!
  expect(preview.files.map(({ path }) => path).sort()).toEqual(['a.txt', 'new.txt'])
  const prompt = await s.conversations.goBack(s.id, { item: s.second, what: 'both', token: preview.token })
  expect(prompt).toEqual({ text: 'Second', images: [] })
  expect([s.text('a.txt'), existsSync(join(s.root, 'new.txt'))]).toEqual([lines('A', 'b', 'mine'), false])

  s.api.reply(edit('a.txt', 'b', 'X'))
  await s.turn('Instead')
  expect(s.sent()).not.toContain('Second"')
  expect(s.api.requests.at(-1)!.results).toMatchObject([{ isError: true }])

  const [{ abandoned }] = await s.itemsOf('branch')
  const branch = s.chat(abandoned)
  expect((await branch.itemsOf('user')).map(({ text }) => text)).toEqual(['First', 'Second'])
  expect(await branch.turn('Carry on here')).toEqual({ outcome: 'done' })
  expect(s.sent()).toContain('Second"')
})

test('going back in the files alone is told to the agent; in the conversation alone, what stays is', async () => {
  const s = await twoTurns()
  expect(await s.conversations.goBack(s.id, { item: s.second, what: 'files', paths: ['new.txt'] })).toBeNull()
  await s.turn('Third')
  expect(s.told()).toMatch(/Changed by the person, who took changes back[^]*new\.txt/)

  await s.conversations.goBack(s.id, { item: s.first, what: 'conversation' })
  await s.turn('Anew')
  expect(s.api.requests.at(-1)!.body.messages).toHaveLength(1)
  expect(s.told()).toMatch(/kept later changes[^]*a\.txt/)
  expect(s.text('a.txt')).toBe(lines('A', 'B', 'mine'))
})

test('what changed while a command ran on the project is taken back only by name, and the agent hears of it', async () => {
  const s = await startAgent({ 'a.txt': 'a', 'mine.txt': 'old' })
  s.api.reply(
    write('agent.txt', 'agent'),
    bash('touch started; until [ -e typed.txt ]; do sleep 0.05; done; rm started'),
  )
  await s.send('Go')
  await expect.poll(() => existsSync(join(s.root, 'started'))).toBe(true)
  s.put({ 'mine.txt': 'saved', 'a.txt': 'unwanted' })
  const typed = s.workspace.recordRunningCommand({ author: 'terminal', label: 'echo' })
  await s.workspace.sweep()
  s.put({ 'typed.txt': 'typed' })
  await typed.end()
  await s.idle()

  const [{ id: item }] = await s.itemsOf('user')
  const { preview } = (await s.conversations.previewGoBack(s.id, item))!
  expect(preview.files.map(({ path }) => path)).toEqual(['agent.txt'])
  await s.conversations.goBack(s.id, { item, what: 'both', token: preview.token })
  expect(['mine.txt', 'typed.txt'].map(s.text)).toEqual(['saved', 'typed'])
  await s.turn('Anew')
  expect(s.told()).toContain('these files:\n- a.txt: modified\n- mine.txt: modified\n- typed.txt: added\n<')
})

test("a command's own change goes back when it is named", async () => {
  const s = await startAgent({ 'a.txt': 'a' })
  s.api.reply(bash('echo changed > a.txt'))
  await s.turn()
  const [{ id: item }] = await s.itemsOf('user')
  const { preview } = (await s.conversations.previewGoBack(s.id, item))!
  expect(preview.leftAlone).toMatchObject([{ path: 'a.txt', kind: 'inferred', selectable: true }])
  await s.conversations.goBack(s.id, { item, what: 'files', token: preview.token, paths: ['a.txt'] })
  expect(s.text('a.txt')).toBe('a')
})

test('what is undone already, wholly or in part, is passed over', async () => {
  const s = await twoTurns()
  const [, edited, made] = s.workspace.entriesAfter(0)
  await s.workspace.restore({ kind: 'undo', entries: [edited.id, made.id] })
  s.put({ 'a.txt': lines('A', 'mine now', 'mine'), 'new.txt': 'my own' })
  await s.conversations.goBack(s.id, { item: s.first, what: 'both' })
  expect(['a.txt', 'new.txt'].map(s.text)).toEqual([lines('a', 'mine now', 'mine'), 'my own'])
})

test('an earlier branch can take its changes back', async () => {
  const s = await twoTurns()
  await s.conversations.goBack(s.id, { item: s.second, what: 'conversation' })
  const [{ abandoned }] = await s.itemsOf('branch')
  await s.conversations.goBack(abandoned, { item: s.first, what: 'files' })
  expect([s.text('a.txt'), existsSync(join(s.root, 'new.txt'))]).toEqual([lines('a', 'b', 'mine'), false])
})

test('a conflict refuses, and leaves both the files and the conversation', async () => {
  const s = await twoTurns()
  s.put({ 'a.txt': lines('A', 'mine too', 'mine') })
  await expect(s.conversations.goBack(s.id, { item: s.second, what: 'both' })).rejects.toThrow('a.txt')
  expect([s.text('new.txt'), (await s.itemsOf('user')).length]).toEqual(['new', 2])
})

test('it crosses a compaction, and reaches a message that was delivered in mid-turn', async () => {
  const s = await startAgent({ 'a.txt': 'needle\n' })
  const reply = s.api.reply(read('a.txt')).held()
  await s.send('First')
  await reply.request
  await s.send('Queued')
  reply.release()
  await s.idle()
  await s.conversations.compact(s.id)
  await s.idle()

  const { id } = (await s.itemsOf('user'))[1]
  expect(await s.conversations.previewGoBack(s.id, id)).toBeNull()
  await s.conversations.goBack(s.id, { item: id, what: 'both' })
  await s.turn('Instead')
  expect(s.told()).toMatch(/needle\n*Instead$/)
})

test('it stops a running turn, whose waiting card goes with the abandoned branch', async () => {
  const s = await startAgent({}, { mode: 'review' })
  s.api.reply(write('a.txt', 'x'))
  await s.send('Go')
  await s.card()
  await s.conversations.goBack(s.id, { item: (await s.itemsOf('user'))[0].id, what: 'both' })
  const [{ abandoned }] = await s.itemsOf('branch')
  expect([s.summary().waiting, s.conversations.summary(abandoned).waiting]).toEqual([0, 1])
})
