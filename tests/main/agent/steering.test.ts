import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, read, startAgent, write } from '../../support/conversations'
import { call } from '../../support/scripted-api'

const propose = (plan: string) => call('ExitPlanMode', { plan })

async function planning() {
  const s = await startAgent({ 'a.txt': 'a\n' })
  await s.conversations.configure(s.id, { isPlanning: true })
  return s
}

test('in plan mode the agent and its sub-agents only read, whatever the rules allow', async () => {
  const s = await planning()
  s.api.reply(read('a.txt'), bash('wc -l a.txt'), bash('touch made'), write('b.txt', 'b'))
  s.api.reply(call('Agent', { description: 'Help', prompt: 'Write it' }))
  s.api.reply(write('c.txt', 'c'))
  await s.turn()
  const refused = { isError: true, text: expect.stringContaining('Plan mode is on') }
  expect(s.api.requests[1].results).toMatchObject([{ isError: false }, { isError: false }, refused, refused])
  expect(s.api.requests[3].results).toMatchObject([refused])
  expect(s.workspace.entriesAfter(0)).toEqual([])
})

test('a plan is sent back, then edited and approved, and the work runs in the mode chosen by then', async () => {
  const s = await planning()
  s.api.reply(propose('# Add b\nFirst try'))
  s.api.reply(propose('# Add b\nSecond try'), write('early.txt', 'x'))
  s.api.reply(write('b.txt', 'b'))
  await s.send('Plan it')
  await s.answer({ kind: 'plan', isApproved: false, text: '# Add b\nFirst try', comments: 'Shorter' })
  await s.question()
  await s.conversations.configure(s.id, { mode: 'draft' })
  await s.answer({ kind: 'plan', isApproved: true, text: '# Add b\nMy way', comments: '' })
  await s.idle()

  expect(s.api.requests[1].told).toMatch(/wants the plan changed[^]*Shorter/)
  expect(s.api.requests[2].told).toMatch(/approved[^]*My way[^]*mode is draft[^]*Carry out the plan: Add b$/)
  expect(s.api.requests[2].results[1].isError).toBe(true)
  expect(s.api.requests[3].results[0].isError).toBe(false)
  expect(['early.txt', 'b.txt'].filter((name) => existsSync(join(s.root, name)))).toEqual([])
  expect(s.summary().isPlanning).toBe(false)
  expect((await s.itemsOf('tool')).flatMap(({ plan }) => plan ?? [])).toMatchObject([
    { verdict: 'sent-back', comments: 'Shorter' },
    { verdict: 'approved', text: '# Add b\nMy way', isEdited: true },
  ])
})

test('a plan that waits outlasts Stop and a restart, whole and not approved', async () => {
  const s = await planning()
  const plan = 'A step. '.repeat(2000).trim()
  s.api.reply(propose(plan))
  await s.send('Plan it')
  await s.question()
  const later = (await s.restart()).chat(s.id)
  expect((await later.itemsOf('tool'))[0].plan).toEqual({ text: plan })
  expect(later.summary().isPlanning).toBe(true)
})

test('a turn has one to-do list, which moves to the end as it changes', async () => {
  const s = await startAgent({ 'a.txt': 'a' })
  const todo = (status) => call('TodoWrite', { todos: [{ content: 'Read it', status }] })
  s.api.reply(todo('in_progress'))
  s.api.reply(read('a.txt'))
  s.api.reply(todo('completed'))
  await s.turn()
  expect(await s.itemsOf('plan')).toHaveLength(1)
  expect((await s.items()).at(-2)).toMatchObject({ kind: 'plan', steps: [{ text: 'Read it', status: 'completed' }] })
})

test("the choices and the person's own words reach the agent, and so does a skipped question", async () => {
  const s = await startAgent()
  const options = [{ label: 'Red' }, { label: 'Blue', description: 'Calmer' }]
  const questions = [
    { question: 'Which colours?', options, multiSelect: true },
    { question: 'Which first?', options },
  ]
  s.api.reply(call('AskUserQuestion', { questions }))
  s.api.reply(call('AskUserQuestion', { questions }))
  await s.send('Go')
  expect((await s.question()).subject).toMatchObject({ fields: [{ type: 'many' }, { type: 'one' }, { type: 'text' }] })
  await s.answer({ kind: 'fill', values: { 0: ['Red', 'Blue'], 'own-words': 'No order' } })
  await s.answer({ kind: 'decline' })
  await s.idle()
  expect(s.api.requests.slice(1).map(({ told }) => told)).toEqual([
    'Which colours?\n→ Red; Blue\n\nWhich first?\n→ (no choice)\n\nIn their own words: No order',
    expect.stringContaining('no answer'),
  ])
})

test("each reply is priced at its own model's price, and one with no price marks the sum as partial", async () => {
  const s = await startAgent()
  await s.turn()
  const { cacheWriteTokens, outputTokens, cost } = s.summary().usage
  expect(cost).toEqual({ dollars: (cacheWriteTokens * 5 + outputTokens * 20) / 1e6, isPartial: false })
  s.api.models.push({ ...s.api.models[0], id: 'claude-opus-9' })
  await s.conversations.configure(s.id, { model: 'claude-opus-9' })
  await s.turn()
  expect(s.summary().usage.cost).toEqual({ ...cost, isPartial: true })
})

test('a reply that goes on after the output limit stays one text, also across a broken stream', async () => {
  const s = await startAgent()
  s.api.reply('```js\nconst ha').stoppedBy('max_tokens')
  s.api.reply('lost').broken('overloaded')
  s.api.reply('lf = 1\n```')
  await s.turn()
  expect(await s.itemsOf('reply')).toMatchObject([{ text: '```js\nconst half = 1\n```' }])
})

test('a mention that could not be attached is named, and a handle is not', async () => {
  const s = await startAgent({ 'src/a.ts': 'a', '.env': 'A=1' })
  await s.turn('See @src/a.ts, @src/b.ts and @.env, or ask @someone.')
  expect(await s.itemsOf('status')).toMatchObject([
    { text: 'Not attached: .env (denied), src/b.ts (not in the project).' },
  ])
})
