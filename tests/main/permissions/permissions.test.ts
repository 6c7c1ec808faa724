import { expect, onTestFinished, test } from 'vitest'
import { createPermissions } from '../../../src/main/permissions/permissions'
import { openStore } from '../../../src/main/store/store'
import type { CoreEvent } from '../../../src/shared/contract'
import type { Answer } from '../../../src/shared/question'
import { fixedSettings, scratch } from '../../support/fixtures'

const ALLOWED = { allowed: true, place: 'project' }
const refusal = (report: RegExp) => ({ allowed: false, report: expect.stringMatching(report) })

function setUp(place = scratch()) {
  const store = openStore(place)
  onTestFinished(() => store.close())
  const settings = fixedSettings()
  const events: CoreEvent[] = []
  const permissions = createPermissions({ store, settings, publish: (event) => events.push(event) })
  const stop = new AbortController()
  const permissionsOf = (conversation = 'one') => permissions.forConversation(conversation)
  const run = (
    command: string,
    conversation?: string,
    { hasSandbox = false, isInDraft = false, onProject = false } = {},
  ) =>
    permissionsOf(conversation).allowCommand(
      { callId: 'call', command, isInDraft, onProject, canBeContained: async () => hasSandbox },
      stop.signal,
    )
  const read = (path: string) => permissionsOf().allowOutsideRead({ callId: 'call', path }, stop.signal)
  async function asked() {
    await expect.poll(permissions.open, { interval: 2 }).toHaveLength(1)
    return permissions.open()[0]!
  }
  async function answering<Value>(verdict: Promise<Value>, answer: Answer) {
    await permissions.answer((await asked()).id, answer)
    return verdict
  }
  return { settings, events, permissions, stop, run, read, asked, answering }
}

test('allowing once asks again the next time, and a reason reaches the agent', async () => {
  const { run, answering, events } = setUp()
  expect(await answering(run('make'), { kind: 'allow', scope: 'once' })).toEqual(ALLOWED)
  expect(await answering(run('make'), { kind: 'decline', reason: 'use just' })).toMatchObject(
    refusal(/declined.*use just/),
  )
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

test('what is allowed for a conversation outlasts a restart, and goes with the conversation', async () => {
  const place = scratch()
  const before = setUp(place)
  await before.answering(before.run('make'), { kind: 'allow', scope: 'conversation' })
  const { run, answering, permissions } = setUp(place)
  expect(await run('make')).toEqual(ALLOWED)
  permissions.forget('one')
  expect(await answering(run('make'), { kind: 'decline' })).toEqual(refusal(/declined/))
})

test.each([
  [{ kind: 'allow', scope: 'once' }, ['one', 'two']],
  [{ kind: 'allow', scope: 'conversation' }, ['two']],
  [{ kind: 'allow', scope: 'project' }, []],
  [{ kind: 'decline' }, ['two']],
] as const)('the answer %j leaves the same question open in %j', async (answer, left) => {
  const { run, permissions, stop } = setUp()
  const verdicts = [run('npm test'), run('npm test'), run('npm test', 'two')]
  await expect.poll(permissions.open, { interval: 2 }).toHaveLength(3)
  await permissions.answer(permissions.open()[0].id, answer)
  await verdicts[0]
  expect(permissions.open().map(({ conversation }) => conversation)).toEqual(left)
  stop.abort()
  await Promise.all(verdicts)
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
  await answering(run('npm test'), { kind: 'allow', scope: 'project' })
  expect(settings.values.permissions.allow).toEqual(['Bash(npm test *)'])
  expect(await run('npm test -- a', 'two')).toEqual(ALLOWED)
})

test('a question stays open when no rule can be saved, and Stop takes it back', async () => {
  const { run, asked, permissions, stop } = setUp()
  const verdict = run('a; b')
  const { id } = await asked()
  await expect(permissions.answer(id, { kind: 'allow', scope: 'project' })).rejects.toThrow(/No rule can be saved/)
  stop.abort()
  expect(await verdict).toEqual(refusal(/stopped/))
  await expect(permissions.answer(id, { kind: 'allow', scope: 'once' })).rejects.toThrow(/has been answered/)
})

test('a read outside the project asks, path by path', async () => {
  const { read, answering, settings } = setUp()
  await answering(read('/notes/a'), { kind: 'allow', scope: 'conversation' })
  expect(await read('/notes/a')).toEqual({ allowed: true })
  expect(await answering(read('/notes/b'), { kind: 'decline' })).toEqual(refusal(/\/notes\/b.*declined/))
  settings.values.permissions.allow.push('Read(/notes/**)')
  expect(await read('/notes/b')).toEqual({ allowed: true })
})

test.each([
  { isInDraft: true, hasSandbox: true, command: 'make', place: 'sandbox', asks: false },
  { isInDraft: true, hasSandbox: true, command: 'ruled', place: 'sandbox', asks: false },
  { isInDraft: true, hasSandbox: false, command: 'make', place: 'draft', asks: true },
  { isInDraft: true, hasSandbox: false, command: 'ruled', place: 'draft', asks: false },
  { isInDraft: true, hasSandbox: true, onProject: true, command: 'ruled', place: 'project', asks: true },
  { isInDraft: false, hasSandbox: true, command: 'make', place: 'sandbox', asks: false },
  { isInDraft: false, hasSandbox: true, command: 'ruled', place: 'project', asks: false },
  { isInDraft: false, hasSandbox: true, onProject: true, command: 'make', place: 'project', asks: true },
])('where a command runs, and whether it asks: %j', async ({ command, place, asks, ...situation }) => {
  const { run, answering, settings, events } = setUp()
  settings.values.permissions.allow.push('Bash(ruled)')
  const verdict = run(command, 'one', situation)
  expect(await (asks ? answering(verdict, { kind: 'allow', scope: 'once' }) : verdict)).toEqual({
    allowed: true,
    place,
  })
  expect(events.length > 0).toBe(asks)
})

test('a deny rule holds in the sandbox, and leave to run in a draft is none to run on the project', async () => {
  const { run, answering, settings } = setUp()
  settings.values.permissions.deny.push('Bash(rm *)')
  expect(await run('rm a', 'one', { isInDraft: true, hasSandbox: true })).toEqual(refusal(/denies/))
  await answering(run('make', 'one', { isInDraft: true }), { kind: 'allow', scope: 'conversation' })
  expect(await answering(run('make'), { kind: 'decline' })).toEqual(refusal(/declined/))
})
