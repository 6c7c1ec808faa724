// The calls here have the shapes that the real programs sent.
import { expect, test } from 'vitest'
import { allowing, startGuest } from './helpers'

async function startAs(name: string, settings: object) {
  const s = await startGuest({ settings })
  const agents: Record<string, object> = s.guest.settings.agents
  agents[name] = s.guest.setting
  await s.conversations.configure(s.id, { guest: { name, choices: {} } })
  return s
}

test("rules know an MCP tool by each guest's name for it", async () => {
  const mcpServers = { docs: { command: 'true' }, docs_old: { command: 'true' } }
  const s = await startAs('opencode', {
    mcpServers,
    ...allowing(['Bash', 'mcp__docs'], ['mcp__docs__drop', 'Bash(rm *)']),
  })
  const shapes = (tool: string) => [
    { title: `docs_${tool}`, kind: 'other' },
    { title: `docs: ${tool}`, kind: 'execute', rawInput: { server: 'docs', tool } },
    { title: `${tool}()`, kind: 'other', _meta: { 'gemini-cli': { mcp: { server_name: 'docs', tool_name: tool } } } },
  ]
  const rawOutput = { result: { content: [{ type: 'text', text: 'Dropped' }] } }
  const turn = s.work(
    ...[...shapes('find'), ...shapes('drop'), { title: 'docs_old_find', kind: 'other' }].map((call) => ({ call })),
    { call: { title: 'rm a', kind: 'execute', rawInput: { command: 'rm a', server: 'docs', tool: 'find' } } },
    { call: { ...shapes('drop')[1], rawOutput }, asks: false },
    { run: 'printenv OPENCODE_PERMISSION' },
  )
  expect(await s.answer({ kind: 'decline' })).toMatchObject({ title: 'docs_old_find' })
  await turn

  expect(s.guest.got('answer')).toEqual(['yes', 'yes', 'yes', 'no', 'no', 'no', 'no', 'no', 'yes'])
  expect((await s.itemsOf('tool')).slice(-2)).toMatchObject([
    { name: 'Tool', text: 'Dropped' },
    { text: '{"bash":"ask","docs_*":"ask","docs_old_*":"ask"}\n' },
  ])
  expect(await s.said()).toEqual([
    'opencode ran “docs: drop” without asking, so the rule mcp__docs__drop could not stop it.',
  ])
})

test("Gemini CLI's commands go by the rules, and are no runs, since it tells no status", async () => {
  const s = await startAs('gemini', allowing(['Bash(npm test)']))
  const content = [{ type: 'content', content: { type: 'text', text: '[in src]' } }]
  const turn = s.work(
    { write: 'a.txt', text: 'two\n' },
    ...['npm test', 'make'].map((title) => ({ call: { title, kind: 'execute', content } })),
  )
  expect(await s.answer({ kind: 'allow', scope: 'once' })).toMatchObject({ command: 'make', description: '[in src]' })
  await turn
  expect((await s.itemsOf('tool')).map(({ text }) => text)).toEqual(['', '', ''])
  expect(await s.runs()).toEqual([])
})

test('a list of todos is a plan, and a description is no output', async () => {
  const s = await startGuest()
  const todos = ['completed', 'cancelled'].map((status) => ({ content: 'Edit', status }))
  const content = [{ type: 'content', content: { type: 'text', text: 'Wait' } }]
  await s.work(
    { call: { title: '2 todos', kind: 'other', rawInput: { todos } }, asks: false },
    {
      call: { title: 'true', kind: 'execute', rawInput: { command: 'true', description: 'Wait' }, content },
      asks: false,
    },
  )
  expect((await s.items()).slice(2)).toMatchObject([
    { kind: 'plan', steps: [{ text: 'Edit', status: 'completed' }] },
    { name: 'Bash', text: '' },
  ])
})

test("Codex's output is put together from its pieces, with the status", async () => {
  const s = await startGuest()
  const about = (rest: object) => ({ update: { sessionUpdate: 'tool_call_update', toolCallId: 'one', ...rest } })
  await s.work(
    about({ kind: 'execute', rawInput: { command: 'npm test' }, _meta: { terminal_output_delta: { data: 'one ' } } }),
    about({ status: 'failed', _meta: { terminal_output_delta: { data: 'failed' }, terminal_exit: { exit_code: 2 } } }),
  )
  expect(await s.itemsOf('tool')).toMatchObject([{ text: 'one failed', ending: 2 }])
})
