import { expect, test } from 'vitest'
import { createFeed } from '../../../src/renderer/timeline/list/feed'
import { entry } from './entries'

/** Every third entry is the terminal's. */
function feedOver(count: number) {
  const core = { count, requests: 0, failure: undefined as string | undefined }
  const feed = createFeed(async ({ before = Infinity, limit, authors }) => {
    core.requests++
    if (core.failure) throw new Error(core.failure)
    const matching = countdown(core.count)
      .map((id) => entry(id, { author: id % 3 === 0 ? 'terminal' : 'agent' }))
      .filter(({ id, author }) => id < before && (authors?.includes(author) ?? true))
    return { entries: matching.slice(0, limit), hasMore: matching.length > limit }
  })
  return { core, feed, ...feed.getState(), ids: () => feed.getState().entries?.map(({ id }) => id) }
}
const countdown = (from: number) => Array.from({ length: from }, (_, index) => from - index)

test('pages in both directions with no gap and nothing twice', async () => {
  const { core, feed, load, loadOlder, loadNewer, ids } = feedOver(1200)
  await load({})
  core.count = 2000
  await Promise.all([loadOlder(), loadNewer()])
  expect(feed.getState()).toMatchObject({ hasMore: true, grewAtTop: true })
  await loadOlder()
  expect(ids()).toEqual(countdown(2000))
  expect(feed.getState()).toMatchObject({ hasMore: false, grewAtTop: false })
})

test('a burst of new entries costs one request', async () => {
  const { core, load, loadNewer, ids } = feedOver(1)
  await load({})
  core.count = 10
  await Promise.all(countdown(9).map(() => loadNewer()))
  expect(ids()).toEqual(countdown(10))
  expect(core.requests).toBe(2)
})

test('never shows the answer to an earlier filter', async () => {
  const { feed, load, ids } = feedOver(7)
  const shown = []
  feed.subscribe(() => shown.push(ids()))
  void load({})
  await Promise.resolve()
  await load({ authors: ['terminal'] })
  expect(shown).toEqual([[6, 3]])
})

test('keeps its entries through a failure, and recovers with the filter that failed', async () => {
  const { core, feed, load, loadNewer, ids } = feedOver(4)
  await load({})
  core.failure = 'The database is busy.'
  await load({ authors: ['terminal'] })
  expect(feed.getState().error).toBe('The database is busy.')
  expect(ids()).toEqual([4, 3, 2, 1])
  core.failure = undefined
  await loadNewer()
  expect(feed.getState().error).toBeUndefined()
  expect(ids()).toEqual([3])
})

test('loading the same filter again reaches as far down as before', async () => {
  const { load, loadOlder, ids } = feedOver(1200)
  const filter = {}
  await load(filter)
  await loadOlder()
  await load(filter)
  expect(ids()).toEqual(countdown(1200).slice(0, 1000))
})
