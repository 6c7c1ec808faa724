// Installs the package outside the checkout, both ways, and runs its main job. The git install takes the last commit.
import { execFile } from 'node:child_process'
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { test } from 'vitest'
import { makeScratch } from '../support/scratch'
import { call, startScriptedApi } from '../support/scripted-api'
import { environmentFor, serveStet } from '../support/stet-process'

const run = promisify(execFile)
const checkout = join(import.meta.dirname, '../..')
const withoutNpmScriptVariables = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_|global_)?prefix)/.test(name)),
)
const npm = (args: string[], cwd: string) =>
  run('npm', args, { cwd, env: withoutNpmScriptVariables, maxBuffer: Infinity })

const SOURCES = {
  'a packed tarball': async (folder: string) => {
    const { stdout } = await npm(['pack', '--silent', '--pack-destination', folder], checkout)
    return join(folder, stdout.trim())
  },
  'a git URL': async () => `git+${pathToFileURL(checkout).href}`,
}

test.concurrent.for(Object.entries(SOURCES))('npm install -g of %s', async ([, source], { expect, onTestFinished }) => {
  const { base, root, home, remove } = makeScratch({ 'a.txt': 'one\n' })
  const api = await startScriptedApi()
  onTestFinished(() => api.close().then(remove))
  const prefix = join(base, 'prefix')
  await npm(['install', '--global', '--prefer-offline', '--prefix', prefix, await source(base)], base)

  const bin = join(prefix, 'bin/stet')
  const stet = (...args: string[]) => run(bin, args, { cwd: root, env: environmentFor(home, api.env) })
  const installed = createRequire(realpathSync(bin))
  expect(installed.resolve('electron')).toContain(prefix)
  expect(installed('node-pty').spawn).toBeTypeOf('function')

  api.reply(call('Grep', { pattern: 'one' }), call('Read', { file_path: 'a.txt' }))
  api.reply(
    call('Edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }),
    call('Bash', { command: 'touch b.txt' }),
  )
  const { stderr } = await stet('run', '--mode', 'acceptEdits', '--allow', 'Bash', 'go')
  const state = () => [readFileSync(join(root, 'a.txt'), 'utf8'), existsSync(join(root, 'b.txt'))]
  expect([stderr.match(/✓/g)?.length, ...state()]).toEqual([4, 'two\n', true])

  const [first] = JSON.parse((await stet('history', '--json')).stdout)
  await stet('rewind', String(first.id))
  expect(state()).toEqual(['one\n', false])

  const server = await serveStet(['serve', root], { home, bin })
  const page = await fetch(server.url)
    .then((response) => response.text())
    .finally(() => server.stop())
  expect(page).toContain('<title>Stet</title>')
})
