import { expect, test } from 'vitest'
import { createPermissions } from '../../../src/main/permissions/permissions'
import type { Desk } from '../../../src/main/review/types'
import type { CoreEvent } from '../../../src/shared/contract'
import type { Answer } from '../../../src/shared/question'
import { fixedSettings } from '../../support/fixtures'

const ALLOWED = { allowed: true }
const refusal = (report: RegExp) => ({ allowed: false, report: expect.stringMatching(report) })

function setUp() {
  const settings = fixedSettings()
  const events: CoreEvent[] = []
  const permissions = createPermissions({ settings, publish: (event) => events.push(event) })
  const stop = new AbortController()
  const batch = {
    staged: new Map<string, null>(),
    settle: undefined as ((how: { altered: boolean }) => void) | undefined,
  }
  const review = {
    staged: async () => batch.staged,
    whenSettled: (signal) =>
      new Promise((resolve, reject) => {
        batch.settle = resolve
        signal.addEventListener('abort', () => reject(signal.reason))
      }),
  } satisfies Partial<Desk> as unknown as Desk

  const permissionsOf = (conversation = 'one') => permissions.forConversation(conversation, review)
  const run = (command: string, conversation?: string) =>
    permissionsOf(conversation).allowCommand({ callId: 'call', command }, stop.signal)
  const read = (path: string) => permissionsOf().allowOutsideRead({ callId: 'call', path }, stop.signal)
  async function asked() {
    await expect.poll(permissions.open, { interval: 2 }).toHaveLength(1)
    return permissions.open()[0]!
  }
  async function answering<Value>(verdict: Promise<Value>, answer: Answer) {
    await permissions.answer((await asked()).id, answer)
    return verdict
  }
  return { settings, events, permissions, stop, batch, run, read, asked, answering }
}

test('allowing once asks again the next time, and a reason reaches the agent', async () => {
  const { run, answering, events } = setUp()
  expect(await answering(run('make'), { kind: 'allow', scope: 'once' })).toEqual(ALLOWED)
  expect(await answering(run('make'), { kind: 'decline', reason: 'use just' })).toEqual(refusal(/declined.*use just/))
  expect(events.map(({ type }) => type.slice('question.'.length))).toEqual(['asked', 'closed', 'asked', 'closed'])
})

test('allowing for the conversation covers that exact command there, until a rule denies it', async () => {
  const { run, answering, settings } = setUp()
  await answering(run('make > log'), { kind: 'allow', scope: 'conversation' })
  expect(await run('make > log')).toEqual(ALLOWED)
  expect(await answering(run('make > other'), { kind: 'decline' })).toEqual(refusal(/declined/))
  expect(await answering(run('make > log', 'two'), { kind: 'decline' })).toEqual(refusal(/declined/))
  settings.values.permissions.deny.push('Bash(make *)')
  expect(await run('make > log')).toEqual(refusal(/Bash\(make \*\) denies/))
})

test('a deny rule added while the question waits still holds', async () => {
  const { run, asked, answering, settings } = setUp()
  const verdict = run('make')
  await asked()
  settings.values.permissions.deny.push('Bash(make)')
  expect(await answering(verdict, { kind: 'allow', scope: 'once' })).toEqual(refusal(/denies/))
})

test('always saves the suggested rule', async () => {
  const { run, answering, settings } = setUp()
  await answering(run('npm test'), { kind: 'allow', scope: 'always' })
  expect(settings.values.permissions.allow).toEqual(['Bash(npm test *)'])
  expect(await run('npm test -- a', 'two')).toEqual(ALLOWED)
})

test('a question stays open when no rule can be saved, and Stop takes it back', async () => {
  const { run, asked, permissions, stop } = setUp()
  const verdict = run('a; b')
  const { id } = await asked()
  await expect(permissions.answer(id, { kind: 'allow', scope: 'always' })).rejects.toThrow(/No rule can be saved/)
  stop.abort()
  expect(await verdict).toEqual(refusal(/stopped/))
  await expect(permissions.answer(id, { kind: 'allow', scope: 'once' })).rejects.toThrow(/has been answered/)
})

test('a read outside the project asks, path by path', async () => {
  const { read, answering, settings } = setUp()
  await answering(read('/notes/a'), { kind: 'allow', scope: 'conversation' })
  expect(await read('/notes/a')).toEqual(ALLOWED)
  expect(await answering(read('/notes/b'), { kind: 'decline' })).toEqual(refusal(/\/notes\/b.*declined/))
  settings.values.permissions.allow.push('Read(/notes/**)')
  expect(await read('/notes/b')).toEqual(ALLOWED)
})

test.each([
  ['accepted', ALLOWED],
  ['altered', refusal(/rejected or changed/)],
  ['passed over', ALLOWED],
  ['stopped', refusal(/stopped/)],
])('an allowed command waits for staged edits, which are %s', async (how, expected) => {
  const { run, asked, permissions, settings, batch, stop } = setUp()
  settings.values.permissions.allow.push('Bash')
  batch.staged.set('a.txt', null)
  const verdict = run('make')
  const { id, subject } = await asked()
  expect(subject).toEqual({ kind: 'staged-edits', command: 'make' })
  if (how === 'stopped') stop.abort()
  else if (how === 'passed over') await permissions.answer(id, { kind: 'allow', scope: 'once' })
  else batch.settle?.({ altered: how === 'altered' })
  expect(await verdict).toEqual(expected)
  expect(permissions.open()).toEqual([])
})
