import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve } from '../../providers/helpers'
import { setUp } from './harness'

test('a run picks its provider, keeps it or changes it with --continue, and passes no key on', async () => {
  const { stet, home, api, read } = await setUp(undefined, { WAY_IN: 'open-sesame' })
  const server = await serve('openai-chat', { key: 'open-sesame' })
  server.models.push({ id: 'second', context: 50_000 })
  const settings = {
    providers: { local: { ...server.setting, keyVariable: 'WAY_IN' } },
    hooks: { afterWrite: [{ command: 'env > hook.txt' }] },
  }
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))

  const mistyped = await stet(['run', '--provider', 'locl', 'Hi'])
  expect([mistyped.status, mistyped.stderr]).toEqual([1, expect.stringContaining('anthropic, local')])

  const write = { name: 'Write', input: { file_path: 'b.txt', content: 'b' } }
  server.reply({ calls: [write, { name: 'Bash', input: { command: 'env > command.txt' } }] })
  await stet(['run', '--provider', 'local', '--model', 'second', '--mode', 'acceptEdits', '--allow', 'Bash', 'First'])
  for (const name of ['hook.txt', 'command.txt'])
    expect(read(name).match(/^STET_HOME=|open-sesame/gm)).toEqual(['STET_HOME='])

  await stet(['run', '--continue', 'Second'])
  expect([server.last().body.model, server.last().sent.match(/First|Second/g)]).toEqual(['second', ['First', 'Second']])
  await stet(['run', '--continue', '--provider', 'anthropic', 'Third'])
  expect(api.requests).toMatchObject([{ body: { model: 'claude-opus-5-6' }, told: expect.stringContaining('Third') }])
  expect(api.refusals).toEqual([])
})
