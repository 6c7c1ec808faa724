import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { scratch } from '../../support/fixtures'
import { agentAtWork, read } from './agent-at-work'

/** It checks nothing itself, and answers with the paths that it was handed. */
const naiveTool = {
  name: 'Copy',
  kind: 'write',
  input: z.object({ source: z.string(), copy: z.string() }),
  needs: ({ source, copy }) => ({ reads: { source }, writes: { copy }, name: copy }),
  run: async (_input, _context, { source, copy }) => ({ content: `${source.name} to ${copy.name}` }),
}
const copy = (source, copy) => ({ name: 'Copy', input: { source, copy } })

test('a tool that only declares its needs is held to the rules, and is handed resolved paths', async () => {
  const permissions = { allow: [], deny: ['Edit(locked)', 'Copy(named)'] }
  const agent = await agentAtWork({ a: 'a' }, { tools: [naiveTool], settings: { permissions } })
  symlinkSync('a', join(agent.root, 'link'))
  expect(await agent.call(copy('link', './x/../b'))).toEqual({ content: 'a to b' })
  expect((await agent.call(copy('.env', 'b'))).refusal).toBe('denied')
  expect((await agent.call(copy('a', 'locked'))).refusal).toBe('denied')
  expect((await agent.call(copy('a', '../b'))).refusal).toBe('outside')
  expect(await agent.call(copy('a', 'named'))).toMatchObject({
    content: expect.stringContaining('Copy(named)'),
    isError: true,
  })
})

test('a malformed call of any tool holds up later writes to the file that it declares', async () => {
  const agent = await agentAtWork({}, { tools: [naiveTool] })
  const results = await agent.reply(copy(7, 'b'), copy('a', './b'), copy('b', 'c'))
  expect(results.map(({ content }) => content)).toEqual([
    expect.stringContaining('not valid'),
    expect.stringContaining('Skipped, because an earlier Copy of b'),
    'b to c',
  ])
})

test.each([
  ['other.txt', 'leads-elsewhere'],
  ['.env', 'denied'],
])('a file that becomes a link to %s while the person is asked is not read', async (linked, refusal) => {
  const elsewhere = scratch({ 'notes.txt': 'notes', [linked]: 'private' }).root
  const notes = join(elsewhere, 'notes.txt')
  const agent = await agentAtWork()
  let answer
  agent.outside.verdict = new Promise((resolve) => (answer = resolve))
  const result = agent.call(read(notes))
  await expect.poll(() => agent.outside.asked).toEqual([notes])
  rmSync(notes)
  symlinkSync(linked, notes)
  answer({ allowed: true })
  expect(await result).toMatchObject({ refusal, content: expect.not.stringContaining('private') })
})
