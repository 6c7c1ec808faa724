import { expect, onTestFinished, test, vi } from 'vitest'
import type { Step } from '../../support/guest'
import { allowing, startGuest } from './helpers'

const unreported = { run: 'echo two > a.txt', asks: false }

test.for<[string, Step, RegExp]>([
  [
    'crashes',
    { crash: 'Out of \x1b[31mmemory' },
    /^scripted ended unexpectedly, with status 3\. Its last words:\nOut of memory$/,
  ],
  ['answers with an error', { fail: [-32603, 'No credit'] }, /^scripted failed: No credit$/],
  ['answers with nonsense', { end: { stopReason: 7 } }, /answered session\/prompt in a way that Stet cannot read/],
  ['floods its output', { print: 'junk\n', times: 2000 }, /keeps sending what Stet cannot read, so Stet ended it/],
  ['runs out of tokens', { end: { stopReason: 'max_tokens' } }, /reached its limit on tokens/],
])('a guest that %s gets a clear message, and loses no change', async ([, step, message]) => {
  const s = await startGuest()
  expect(await s.work(unreported, step, { wait: true })).toEqual({
    outcome: 'failed',
    error: expect.stringMatching(message),
  })
  expect(await s.paths()).toEqual(['a.txt'])
  expect((await s.itemsOf('status')).at(-1)).toMatchObject({ tone: 'error', canRetry: true })
})

test('a stray line is passed over, and said once', async () => {
  const s = await startGuest()
  const stray = { print: 'Update available!\n{"id":"\\u001b[2J","result":1}\n' }
  expect(await s.work(stray, { say: 'Fine.' })).toEqual({ outcome: 'done' })
  expect(await s.said()).toEqual(['scripted sent something that Stet cannot read. It was passed over.'])
})

test('Stop cancels the guest and withdraws its question', async () => {
  const s = await startGuest()
  const turn = s.work(unreported, { run: 'touch never' }, { end: { stopReason: 'cancelled' } })
  await s.question()
  await s.conversations.stop(s.id)
  expect(await turn).toEqual({ outcome: 'stopped' })
  expect([s.guest.got('session/cancel').length, s.guest.got('answer')]).toEqual([1, ['cancelled']])
  expect([s.permissions.open(), await s.paths()]).toEqual([[], ['a.txt']])
})

test.for(['completed', 'failed'])(
  'a command that Stop cut short is no run, though the guest calls it %s',
  async (status) => {
    const s = await startGuest({ settings: allowing(['Bash']) })
    const test = { title: 'Test', kind: 'execute', rawInput: { command: 'npm test' } }
    const turn = s.work({ write: 'a.txt', text: 'two\n' }, { call: test, untilStop: { status, rawOutput: 'Aborted' } })
    await expect.poll(() => s.guest.has('running')).toBe(true)
    await s.conversations.stop(s.id)
    await turn
    expect((await s.itemsOf('tool'))[1]).toMatchObject({ ending: 'stopped', text: '' })
    expect(await s.runs()).toEqual([])
  },
)

test('one that hangs is said to be silent, and Stop ends it and keeps what it wrote', async () => {
  const s = await startGuest({ settings: allowing(['Bash']) })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const turn = s.work({ run: 'echo two > a.txt; touch $GUEST_FOLDER/ran', hangs: true })
  await expect.poll(() => s.guest.has('ran')).toBe(true)
  vi.advanceTimersByTime(120_000)
  expect(s.summary().activity.kind).toBe('silent')
  const stopping = s.conversations.stop(s.id)
  vi.advanceTimersByTime(3000)
  await stopping
  expect(await turn).toEqual({ outcome: 'stopped' })
  expect(await s.itemsOf('tool')).toMatchObject([{ status: 'error', ending: 'stopped' }])
  expect(await s.paths()).toEqual(['a.txt'])
})

test('one that is not signed in says how, and Retry sends the message that it never took', async () => {
  const s = await startGuest()
  await s.work({ fail: [-32000, 'Authentication required'] })
  expect(await s.itemsOf('status')).toMatchObject([
    {
      cause: 'sign-in',
      text: 'scripted is not signed in. Sign in with its own program. It offers: Run `scripted login`.',
    },
  ])
  await s.conversations.retry(s.id)
  expect(await s.idle()).toEqual({ outcome: 'done' })
  expect(s.guest.told()).toMatch(/You work in a draft[^]*\nGo$/)
  expect((await s.items()).map(({ kind }) => kind)).toEqual(['user', 'reply'])
})

test('one that cannot start says why, without the secrets that it was given', async () => {
  const s = await startGuest({ traits: { failsToStart: 'Bad key sk-very-secret' } })
  Object.assign(s.guest.setting.env, { KEY: 'sk-very-secret' })
  expect((await s.turn()).error).toMatch(/with status 2\. It printed lines that are not in .*\nBad key …$/)
  s.guest.setting.command = 'no-such-agent'
  expect((await s.turn()).error).toContain('no-such-agent was not found')
})

test('another version of the protocol is refused by name', async () => {
  const s = await startGuest({ traits: { protocolVersion: 2 } })
  expect((await s.turn()).error).toContain('speaks version 2 of the Agent Client Protocol')
})
