import { expect, test } from 'vitest'
import { driveReview } from '../../support/review-driver'
import { z } from 'zod'
import { fileTools } from '../../../src/main/tools/file-tools'
import { agentAtWork, command, edit, move, read, remove, write } from './agent-at-work'

const outcomes = (results) =>
  results.map(({ isError, content }) => (content.startsWith('Skipped') ? 'skipped' : isError ? 'error' : 'ok'))

test('reads run side by side, and a write waits for them and holds up what follows', async () => {
  let arrived = 0
  let release
  const together = new Promise((resolve) => (release = resolve))
  const run = async () => (++arrived === 2 && release(), await together, { content: 'met' })
  const agent = await agentAtWork(
    {},
    { tools: [{ name: 'Meet', kind: 'read', input: z.object({}), needs: () => ({}), run }] },
  )
  const meet = { name: 'Meet', input: {} }
  const results = await agent.reply(meet, meet, read('a'), write('a', '1'), edit('a', '1', '2'), read('a'))
  expect(outcomes(results)).toEqual(['ok', 'ok', 'error', 'ok', 'ok', 'ok'])
  expect(results.at(-1).content).toBe('     1\t2')
})

test('the same effect is applied once, whether the inputs or only the bytes agree', async () => {
  const agent = await agentAtWork({ a: 'x\ny\n' })
  await agent.call(read('a'))
  const results = await agent.reply(
    edit('a', 'y', 'y\nz'),
    edit('./a', 'y', 'y\nz', { replace_all: false }),
    edit('a', 'x\ny\n', 'x\ny\nz\n'),
    write('b', '1'),
    write('b', '1'),
    command,
  )
  expect([agent.text('a'), outcomes(results)]).toEqual(['x\ny\nz\n', Array(6).fill('ok')])
  expect(results.filter(({ content }) => content.includes('not applied twice'))).toHaveLength(3)

  await agent.reply(edit('a', 'x', 'w'), edit('a', 'w', 'x'), edit('a', 'x', 'w'), edit('a', 'y', 'y\nz'))
  expect(agent.text('a')).toBe('w\ny\nz\nz\n')
})

test('after a failure, later writes to that file and later commands are skipped', async () => {
  const agent = await agentAtWork({ a: 'a' })
  await agent.call(read('a'))
  const results = await agent.reply(
    command,
    edit('a', 'nope', 'b'),
    edit('./a', 'a', 'b'),
    write('b', ''),
    read('a'),
    command,
  )
  expect(outcomes(results)).toEqual(['ok', 'error', 'skipped', 'ok', 'ok', 'skipped'])
  expect(results[2].content).toContain('Edit of a in this reply failed')
  const malformed = { name: 'Edit', input: { file_path: 'a', old_string: 'a' } }
  expect(outcomes(await agent.reply(malformed, write('a', 'b'), command))).toEqual(['error', 'skipped', 'skipped'])
})

test('after a rejection, later Edits are still offered, but not the same one, a Write or a command', async () => {
  const agent = await agentAtWork({ a: 'a b' }, { mode: 'review' })
  await agent.call(read('a'))
  const results = agent.reply(edit('a', 'a', 'x'), edit('a', 'b', 'y'), write('a', 'z'), command, edit('a', 'a ', 'x '))
  await agent.decide(await agent.card(), 'reject', 'keep the a')
  await agent.decide(await agent.card(), 'accept')
  expect(outcomes(await results)).toEqual(['error', 'ok', 'skipped', 'skipped', 'error'])
  expect([(await results)[0].content, agent.text('a')]).toEqual([expect.stringContaining('keep the a'), 'a y'])
})

test('after the person alters an edit, the next one works on their text', async () => {
  const agent = await agentAtWork({ a: 'a b' }, { mode: 'review' })
  await agent.call(read('a'))
  const results = agent.reply(edit('a', 'a', 'x'), edit('a', 'b', 'y'), command)
  await driveReview(agent.reviews, (await agent.card()).review).reword('a', 'mine b')
  await agent.decide(await agent.card(), 'accept')
  await agent.decide(await agent.card(), 'accept')
  expect([outcomes(await results), agent.text('a')]).toEqual([['ok', 'ok', 'skipped'], 'mine y'])
})

test('every call is answered: unknown, malformed, or cut short by Stop', async () => {
  const agent = await agentAtWork({}, { mode: 'review' })
  const results = agent.reply({ name: 'Fly', input: {} }, { name: 'Read', input: null }, write('a', ''), read('a'))
  await agent.card()
  agent.stop.abort()
  expect((await results).map(({ content }) => content)).toEqual([
    expect.stringContaining('no tool named Fly'),
    expect.stringContaining('not valid'),
    expect.stringContaining('Not applied, awaiting review'),
    expect.stringContaining('stopped'),
  ])
})

test('each input can be told to the model as a JSON Schema', () => {
  for (const { input } of fileTools)
    expect(z.toJSONSchema(input)).toMatchObject({ type: 'object', additionalProperties: false })
})

const notebook = JSON.stringify({
  cells: ['a', 'b'].map((source) => ({ cell_type: 'markdown', metadata: {}, source })),
})
const editCell = (cell_id, new_source, more = {}) => ({
  name: 'NotebookEdit',
  input: { notebook_path: 'n.ipynb', cell_id, new_source, ...more },
})

test('a call is no repeat once a later call has taken its effect away', async () => {
  const agent = await agentAtWork({ a: 'old', b: 'b', 'n.ipynb': notebook })
  await agent.reply(read('a'), read('n.ipynb'))
  await agent.reply(remove('a'), write('a', 'new'), remove('a'))
  expect(() => agent.text('a')).toThrow('ENOENT')
  await agent.reply(move('b', 'c'), move('c', 'd'), write('b', 'second'), move('b', 'c'))
  expect(['c', 'd'].map(agent.text)).toEqual(['second', 'b'])
  await agent.reply(editCell('cell-0', 'x'), editCell('cell-0', 'y'), editCell('cell-0', 'x'))
  expect(agent.text('n.ipynb')).toBe(notebook.replace('"a"', '"x"'))
})

test('a cell named by its position is not touched after an insert that was rejected', async () => {
  const agent = await agentAtWork({ 'n.ipynb': notebook }, { mode: 'review' })
  await agent.call(read('n.ipynb'))
  const results = agent.reply(editCell('', 'new', { edit_mode: 'insert', cell_type: 'code' }), editCell('cell-1', 'A'))
  await agent.decide(await agent.card(), 'reject')
  expect(outcomes(await results)).toEqual(['error', 'skipped'])
})

test('a command does not run on the strength of an edit that still waits on an earlier card', async () => {
  const agent = await agentAtWork({}, { mode: 'review' })
  void agent.reply(write('a', '1'))
  await agent.card()
  expect(outcomes(await agent.reply(write('a', '1'), command))).toEqual(['error', 'skipped'])
})

test('a file is not staged where a staged folder stands, nor under a staged file', async () => {
  const agent = await agentAtWork({}, { mode: 'draft' })
  const results = await agent.reply(write('a', '1'), write('a/b', '1'), write('c/d', '1'), write('c', '1'))
  expect(results.map(({ refusal }) => refusal)).toEqual([undefined, 'under-a-file', undefined, 'folder'])
})
