import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { OutputFlow } from '../../../src/main/terminal/output-flow'

const FLOOD = 'x'.repeat(300 * 1024)

function openFlow() {
  const seen = { paused: false, detached: 0, sent: [] as [number, number][] }
  const unparsed: (() => void)[] = []
  const flow = new OutputFlow({
    setPaused: (paused) => (seen.paused = paused),
    parse: (_data, done) => unparsed.push(done),
    send: (data, offset) => seen.sent.push([data.length, offset]),
    detached: () => seen.detached++,
  })
  const parse = async () => unparsed.splice(0).forEach((done) => done())
  return { flow, seen, parse }
}

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test('with no window, the screen alone sets the yieldIfDue and nothing is sent', async () => {
  const { flow, seen, parse } = openFlow()
  flow.receive(FLOOD)
  expect(seen.paused).toBe(true)
  await parse()
  expect(seen).toEqual({ paused: false, detached: 0, sent: [] })
})

test('a window gets what follows its snapshot, and holds the program until it has drawn it', async () => {
  const { flow, seen, parse } = openFlow()
  flow.receive('before')
  await parse()
  flow.receive('ab')
  expect(flow.attach()).toBe(6)
  flow.receive(FLOOD)
  await parse()
  expect(seen).toEqual({ paused: true, detached: 0, sent: [[FLOOD.length + 2, FLOOD.length + 8]] })
  flow.acknowledge(FLOOD.length)
  expect(seen.paused).toBe(false)
})

test('a reloaded window owes nothing for what the old one never drew', async () => {
  const { flow, seen, parse } = openFlow()
  flow.attach()
  flow.receive(FLOOD)
  await parse()
  flow.attach()
  expect(seen.paused).toBe(false)
})

test('a slow window is waited for, and one that has gone is not', async () => {
  const { flow, seen, parse } = openFlow()
  flow.attach()
  flow.receive(FLOOD)
  await parse()
  vi.advanceTimersByTime(2000)
  flow.acknowledge(1000)
  vi.advanceTimersByTime(2000)
  expect(seen).toMatchObject({ paused: true, detached: 0 })
  vi.advanceTimersByTime(2000)
  expect(seen).toMatchObject({ paused: false, detached: 1 })
})
