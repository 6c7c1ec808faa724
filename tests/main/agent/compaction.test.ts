import { expect, test } from 'vitest'
import { edit, read, startAgent } from '../../support/conversations'

const everything = (request: { body: object }) => JSON.stringify(request.body)

test('a nearly full window is compacted in mid-turn, and the agent starts again from the summary', async () => {
  const s = await startAgent({ 'a.txt': 'one\n', 'AGENTS.md': 'Use tabs.' })
  s.api.reply(read('a.txt')).counting(900_000)
  const summary = s.api.reply('I was about to edit a.txt.')
  const resumed = s.api.reply(edit('a.txt', 'one', 'two'))
  expect(await s.turn('Change one to two')).toEqual({ outcome: 'done' })

  expect((await summary.request).told).toMatch(/one[^]*replaced by a summary/)
  const { told, body } = await resumed.request
  expect(told).toMatch(/I was about to edit a\.txt\.[^]*Change one to two[^]*Use tabs\./)
  expect(body.messages.every(({ role }) => role === 'user')).toBe(true)
  expect(s.api.requests.at(-1)!.results).toMatchObject([{ isError: true, text: expect.stringMatching(/read/i) }])
  expect(await s.itemsOf('compaction')).toMatchObject([{ summary: 'I was about to edit a.txt.' }])
  expect(s.summary().usage.contextTokens).toBeLessThan(20_000)
})

test('on request it compacts, keeps a prompt sent meanwhile, and holds after a restart', async () => {
  const s = await startAgent()
  await expect(s.conversations.compact(s.id)).rejects.toThrow('nothing to compact')
  s.api.reply('A long-winded answer')
  await s.turn('First')
  const summary = s.api.reply('Short').held()
  await s.conversations.compact(s.id)
  await summary.request
  expect(s.summary().activity).toEqual({ kind: 'compacting' })
  await s.send('Second')
  summary.release()
  await s.idle()
  expect(s.told()).toMatch(/Short[^]*Second/)

  await (await s.restart()).chat(s.id).turn('Third')
  expect(everything(s.api.requests.at(-1)!)).toContain('Short')
  expect(everything(s.api.requests.at(-1)!)).not.toContain('long-winded')
})

test('a compaction that is stopped or fails leaves the conversation whole', async () => {
  const s = await startAgent()
  s.api.reply('The answer')
  await s.turn()
  const summary = s.api.reply('Sum').held()
  await s.conversations.compact(s.id)
  await summary.request
  await s.conversations.stop(s.id)
  s.api.reply().stoppedBy('refusal')
  s.api.reply('Cut').stoppedBy('max_tokens')
  await s.conversations.compact(s.id)
  expect((await s.idle()).error).toContain('no summary')
  await s.turn()
  expect(everything(s.api.requests.at(-1)!)).toContain('The answer')
})

test('a conversation that is refused as too long goes on from a summary of its plain text', async () => {
  const s = await startAgent({ 'a.txt': 'needle\n' })
  s.api.reply(read('a.txt'))
  s.api.fail(400, { message: 'Input is too long for requested model.' })
  const summary = s.api.reply('Summary')
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect((await summary.request).told).toMatch(/<transcript>[^]*called Read[^]*needle/)
  expect(s.told()).toMatch(/Summary[^]*refused your last request/)
})

test.each([
  ['a broken image', { errorCode: 'media_processing_failed' }],
  ['what no code names', { message: 'messages.2.content.0: a PDF may have 100 pages' }],
  ['stale thinking', { message: 'The block is bound to a different conversation' }],
])('one that is refused for %s is summarised only when the person asks', async (_, failure) => {
  const s = await startAgent({ 'a.txt': 'needle\n' })
  s.api.reply(read('a.txt'))
  s.api.fail(400, failure)
  expect((await s.turn()).error).toContain('Go back to a message before it, or compact.')
  expect(await s.itemsOf('compaction')).toEqual([])

  s.api.fail(400, failure)
  s.api.reply('Summary')
  await s.conversations.compact(s.id)
  await s.idle()
  expect(await s.itemsOf('compaction')).toMatchObject([{ summary: 'Summary' }])
})

test('a reply that overflows the window runs nothing and is asked for again after a summary', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  s.api.reply(read('a.txt'))
  s.api.reply(edit('a.txt', 'one', 'two')).stoppedBy('model_context_window_exceeded')
  s.api.reply('Summary')
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect([s.text('a.txt'), s.told()]).toEqual(['one\n', expect.stringContaining('Summary')])
})

test('a lone prompt that is too long fails, and is not summarised behind the back of its writer', async () => {
  const s = await startAgent()
  s.api.models[0].contextLimit = 10_000
  expect((await s.turn('word '.repeat(20_000))).error).toContain('too long')
  expect(s.api.requests).toEqual([])
})
