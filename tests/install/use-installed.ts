import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import spawn from 'cross-spawn'
import type { TestContext } from 'vitest'
import { removeTree } from '../../src/main/sandbox/layers'
import { makeScratch } from '../support/scratch'
import { call, startScriptedApi } from '../support/scripted-api'
import { environmentFor, type Environment } from '../support/stet-process'

/** Also starts the .cmd files of Windows. Throws unless the status is 0. */
export async function run(program: string, args: string[], options: { cwd: string; env: Environment }) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'close')])
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${status}.\n${stdout}\n${stderr}`)
  return { stdout, stderr }
}

/** Has an installed command make a draft, apply it and rewind it. Gives what stet doctor finds, by name. */
export async function useInstalled(command: string, { expect, onTestFinished }: TestContext, env: Environment = {}) {
  const { base, root, home } = makeScratch({ 'a.txt': 'one\n' })
  const api = await startScriptedApi()
  onTestFinished(() => api.close().then(() => removeTree(base)))
  const stet = (...args: string[]) =>
    run(command, args, { cwd: root, env: environmentFor(home, { ...api.env, ...env }) })
  const json = async (...args: string[]) => JSON.parse((await stet(...args, '--json')).stdout)
  const state = () => [readFileSync(join(root, 'a.txt'), 'utf8'), existsSync(join(root, 'b.txt'))]

  api.reply(call('Grep', { pattern: 'one' }), call('Read', { file_path: 'a.txt' }))
  api.reply(
    call('Edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }),
    call('Bash', { command: 'touch b.txt' }),
  )
  api.reply(call('Bash', { command: 'grep -q two a.txt' }))
  // Elsewhere the command needs no rule, which shows that the sandbox works.
  const rule = process.platform === 'win32' ? ['--allow', 'Bash'] : []
  const { stderr } = await stet('run', '--mode', 'draft', ...rule, 'go')
  expect([stderr.match(/✓/g)?.length, ...state()], stderr).toEqual([5, 'one\n', false])

  const [draft] = await json('draft', 'list')
  expect(draft.runs).toContainEqual({ command: 'grep -q two a.txt', status: 0, current: true })
  await stet('draft', 'apply', draft.id)
  expect(state()).toEqual(['two\n', true])

  const [first] = await json('history')
  await stet('rewind', String(first.id))
  expect(state()).toEqual(['one\n', false])

  const { findings } = await json('doctor')
  return Object.fromEntries(findings.map(({ name, status, detail }) => [name, status === 'ok' ? status : detail]))
}
