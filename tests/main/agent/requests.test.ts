import { expect, onTestFinished, test, vi } from 'vitest'
import { read, startAgent } from '../../support/conversations'
import { thinking } from '../../support/scripted-api'

const pdf = (letter: string) => Buffer.concat([Buffer.from('%PDF-1.4\n'), Buffer.alloc(13_000_000, letter)])

/** As much of a GIF as tells its size. */
function gif(width: number) {
  const bytes = Buffer.concat([Buffer.from('GIF89a'), Buffer.alloc(20)])
  bytes.writeUInt16LE(width, 6)
  bytes.writeUInt16LE(1, 8)
  return bytes
}

const mediaSent = (request: { body: object }) =>
  JSON.stringify(request.body).match(/"type":"(image|document)"/g)?.length

test('of two PDFs that no request can hold together, the newer is sent after a summary', async () => {
  const s = await startAgent({ 'a.pdf': pdf('a'), 'b.pdf': pdf('b') })
  s.api.reply(read('a.pdf'))
  s.api.reply(read('b.pdf'))
  s.api.reply('The first said a.')
  expect(await s.turn()).toEqual({ outcome: 'done' })
  const last = s.api.requests.at(-1)!
  expect([mediaSent(last), JSON.stringify(last.body).includes('YmJiYmJi')]).toEqual([1, true])
  expect(last.told).toMatch(/The first said a\.[^]*The earlier ones are gone/)
})

test('past 20 images a large one is not sent, and the model is told how many it got', async () => {
  const names = Array.from({ length: 21 }, (_, index) => `${index}.gif`)
  const s = await startAgent(Object.fromEntries(names.map((name, index) => [name, gif(index === 0 ? 2001 : 10)])))
  s.api.reply(...names.map(read))
  s.api.reply('Summary')
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect([mediaSent(s.api.requests.at(-1)!), s.told()]).toEqual([
    20,
    expect.stringContaining('only the first 20 of the 21'),
  ])
})

test('blank text between two thoughts keeps them apart', async () => {
  const s = await startAgent({ 'a.txt': 'a' })
  s.api.reply(thinking('One'), '\n', thinking('Two'), ' ', read('a.txt'))
  expect(await s.turn()).toEqual({ outcome: 'done' })
  const said = s.api.requests.at(-1)!.body.messages.find(({ role }) => role === 'assistant')!
  expect(said.content).toMatchObject([{ thinking: 'One' }, { type: 'text' }, { thinking: 'Two' }, { type: 'tool_use' }])
})

test('a reply that stalls is shown as silent until an answer comes, and can be asked for again', async () => {
  const s = await startAgent()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const stalled = s.api.reply('Half a').held()
  const second = s.api.reply('The whole answer').held('start')
  await s.send('Go')
  await stalled.request
  // Too early, it does nothing.
  await s.conversations.retry(s.id)
  await expect.poll(() => vi.advanceTimersByTime(20_000) && s.summary().activity.kind).toBe('silent')

  await s.conversations.retry(s.id)
  await second.request
  expect(s.summary().activity.kind).toBe('silent')
  second.release()
  expect(await s.idle()).toEqual({ outcome: 'done' })
  expect(await s.itemsOf('reply')).toMatchObject([{ text: 'The whole answer' }])
})
