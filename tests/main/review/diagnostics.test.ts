import { expect, test } from 'vitest'
import { toyServer } from '../diagnostics/toy'
import { openReviews } from './harness'

const NEW_ERROR = 'toy finds 1 new error with your change to a.toy:\na.toy:2: bad'

test('a card shows new errors and the agent hears of them; the server follows the disk either way', async () => {
  const { languageServers, events } = toyServer()
  const bench = await openReviews({ 'a.toy': 'fine\n' }, { languageServers })
  const latest = (count: number) => () =>
    events()
      .slice(-count)
      .map(({ method, text }) => [method, text])

  const rejected = await bench.propose({ 'a.toy': 'fine\nbad\n' })
  expect(events()).toEqual([])
  expect(await bench.of(rejected).problems('a.toy')).toMatchObject({ introduced: [{ line: 2 }], fixed: [] })
  await bench.reject(rejected)
  await expect.poll(latest(1)).toEqual([['didChange', 'fine\n']])

  const accepted = await bench.propose({ 'a.toy': 'fine\nbad\n' })
  await bench.of(accepted).problems('a.toy')
  await bench.accept(accepted)
  await bench.agent.confirmErrors(new AbortController().signal)
  expect([bench.takeNotices(), bench.takeNotices()]).toEqual([[NEW_ERROR], []])
  expect(events().map(({ method }) => method)).toContain('didSave')
  expect(latest(1)()).toEqual([['didChange', 'fine\nbad\n']])
})

test('Stop ends the wait for errors to be confirmed, and they are told later', async () => {
  const bench = await openReviews({ 'a.toy': 'fine\n' }, { languageServers: toyServer().languageServers })
  const card = await bench.propose({ 'a.toy': 'fine\nbad\n' })
  await bench.of(card).problems('a.toy')
  await bench.accept(card)
  await bench.agent.confirmErrors(AbortSignal.abort())
  expect(bench.agent.untoldNotices().texts).not.toContain(NEW_ERROR)
  await expect.poll(bench.takeNotices).toContain(NEW_ERROR)
})

test('other files count as not checked by a server that only pushes', async () => {
  const bench = await openReviews({ 'a.toy': '', 'b.toy': 'a\n' }, { languageServers: toyServer().languageServers })
  const card = await bench.propose({ 'a.toy': 'fine\n' })
  expect(await bench.of(card).elsewhere()).toEqual({ errors: [], checkedCount: 0, fileCount: 1 })
})

test('a silent server does not hold up a decision', async () => {
  const bench = await openReviews({ 'a.toy': 'fine\n' }, { languageServers: toyServer('silent').languageServers })
  const card = await bench.propose({ 'a.toy': 'bad\n' })
  const checked = bench.of(card).problems('a.toy')
  await bench.accept(card)
  expect(await card.outcome).toMatchObject({ kind: 'applied', report: '' })
  await bench.diagnostics.close()
  expect(await checked).toMatchObject({ state: 'unavailable' })
})

test('an edit that waits for nobody starts no server at once, and its errors come as a notice', async () => {
  const { languageServers, events } = toyServer()
  const bench = await openReviews({ 'a.toy': 'fine\n' }, { languageServers, mode: 'acceptEdits' })
  await bench.call({ 'a.toy': 'bad for a moment\n' })
  expect(await bench.call({ 'a.toy': 'fine\nbad\n' })).toMatchObject({ kind: 'applied', report: '' })
  expect([bench.diagnostics.isRunningFor('a.toy'), events()]).toEqual([false, []])
  await expect.poll(bench.takeNotices).toEqual([NEW_ERROR])
})
