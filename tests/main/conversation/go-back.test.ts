import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { edit, read, startAgent, write } from '../../support/conversations'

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
  expect(s.told()).toMatch(/new\.txt was changed by the person, who took changes back/)

  await s.conversations.goBack(s.id, { item: s.first, what: 'conversation' })
  await s.turn('Anew')
  expect(s.api.requests.at(-1)!.body.messages).toHaveLength(1)
  expect(s.told()).toMatch(/kept later changes[^]*a\.txt/)
  expect(s.text('a.txt')).toBe(lines('A', 'B', 'mine'))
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
