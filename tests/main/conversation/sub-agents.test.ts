import { expect, test } from 'vitest'
import { edit, read, startAgent, write } from '../../support/conversations'
import { call } from '../../support/scripted-api'

const delegate = (prompt: string) => call('Agent', { description: 'Do a part', prompt })

test('sub-agents run side by side, each with its own reads, and their work is shown nested', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  const [left, right] = [delegate('Left task'), delegate('Right task')]
  s.api.reply(read('a.txt')).when('Main')
  s.api.reply(left, right).when('Main')
  const slow = s.api
    .reply(edit('a.txt', 'one', 'two'))
    .when('Left task')
    .held()
  const refused = s.api.reply('Left report').when('Left task')
  s.api.reply(write('b.txt', 'b')).when('Right task')
  const quick = s.api.reply('Right report').when('Right task')
  s.api.reply(edit('b.txt', 'b', 'c')).when('Main')

  await s.send('Main')
  expect((await quick.request).body.tools!.map(({ name }) => name)).not.toContain('Agent')
  slow.release()
  await s.idle()
  expect((await refused.request).results).toMatchObject([{ isError: true }])
  expect(s.api.requests.at(-2)!.results.map(({ text }) => text)).toEqual(['Left report', 'Right report'])
  expect([s.text('a.txt'), s.text('b.txt')]).toEqual(['one\n', 'b'])
  expect((await s.items()).filter(({ parentId }) => parentId === right.id)).toMatchObject([
    { name: 'Write' },
    { text: 'Right report' },
  ])
})

test('a sub-agent that fails is an error result, and the turn goes on', async () => {
  const s = await startAgent()
  s.api.reply(delegate('Task'))
  s.api.fail(400, { message: 'No' })
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect(s.api.requests.at(-1)!.results).toMatchObject([
    { isError: true, text: expect.stringContaining('sub-agent failed') },
  ])
})

test('a deny rule turns sub-agents off', async () => {
  const s = await startAgent({}, { permissions: { allow: [], deny: ['Agent'] } })
  s.api.reply(delegate('Task'))
  await s.turn()
  expect(s.api.requests[1].results).toMatchObject([{ isError: true, text: expect.stringContaining('denies') }])
})
