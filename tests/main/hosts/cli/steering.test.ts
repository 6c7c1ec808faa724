import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, test } from 'vitest'
import { call } from '../../../support/scripted-api'
import { environmentFor, STET_BIN } from '../../../support/stet-process'
import { write } from '../../../support/tool-calls'
import { eventsOf, setUp } from './harness'

const propose = () => call('ExitPlanMode', { plan: '# Add b\nWrite it.' })

test('with nobody to ask, a plan is printed and nothing changes', async () => {
  const { api, stet } = await setUp()
  api.reply(propose())
  api.reply(write('b.txt', 'b'))
  const { stdout, stderr } = await stet([
    'run',
    '--plan',
    '--mode',
    'acceptEdits',
    '--json',
    '--allow',
    'Bsh(ls)',
    'go',
  ])
  expect(eventsOf(stdout).slice(1, 4)).toMatchObject([
    { type: 'text', text: '# Add b\nWrite it.' },
    { name: 'ExitPlanMode', output: expect.stringContaining('not approved') },
    { name: 'Write', isError: true },
  ])
  expect(stderr).toMatch(/Bsh\(ls\).*nearest is Bash/)
})

test.skipIf(process.platform === 'win32')('on a terminal, a plan is approved and carried out', async () => {
  const { api, onTerminal, read } = await setUp()
  api.reply(propose())
  api.reply(write('b.txt', 'b'))
  const { pty, exited, shows } = onTerminal(['run', '--plan', '--mode', 'acceptEdits', 'go'])
  await shows(/Write it\.[^]*Approve the plan/)
  pty.write('y\r')
  expect(await exited).toBe(0)
  expect(read('b.txt')).toBe('b')
})

test.skipIf(process.platform === 'win32').each([
  ['printf "naïve log\\n" | "$@"', 0, ['Why?\n\n<stdin>\nnaïve log\n</stdin>']],
  ['"$@" < a.txt', 0, ['Why?\n\n<stdin>\none\n</stdin>']],
  ['"$@"', 0, ['Why?']],
  ['yes | "$@"', 1, []],
  ['printf "a\\0b" | "$@"', 1, []],
])('run as %s, with an input that stays open, it exits %i and sends %j', async (line, status, sent) => {
  const { api, root, home } = await setUp()
  const args = ['-c', line, 'sh', process.execPath, STET_BIN, 'run', 'Why?']
  const child = spawn('sh', args, {
    cwd: root,
    env: environmentFor(home, api.env),
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  expect((await once(child, 'exit'))[0]).toBe(status)
  expect(api.requests.map(({ told }) => told)).toEqual(sent)
})
