// Installs the package outside the checkout, both ways, and runs a draft. The git install takes the last commit.
import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'vitest'
import { makeScratch } from '../support/scratch'
import { serveStet } from '../support/stet-process'
import { run, useInstalled } from './use-installed'

const isWindows = process.platform === 'win32'
const checkout = join(import.meta.dirname, '../..')
const withoutNpmScriptVariables = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_|global_)?prefix)/.test(name)),
)
const npm = (args: string[], cwd: string) => run('npm', args, { cwd, env: withoutNpmScriptVariables })

const SOURCES = {
  'a packed tarball': async (folder: string) => {
    const { stdout } = await npm(['pack', '--silent', '--pack-destination', folder], checkout)
    return join(folder, stdout.trim())
  },
  'a git URL': async () => `git+${pathToFileURL(checkout).href}`,
}

test.concurrent.for(Object.entries(SOURCES))('npm install -g of %s', async ([, source], context) => {
  const { expect, onTestFinished } = context
  const { base, root, home, remove } = makeScratch()
  onTestFinished(remove)
  const prefix = join(base, 'prefix')
  await npm(['install', '--global', '--prefer-offline', '--prefix', prefix, await source(base)], base)

  const bin = join(prefix, isWindows ? '' : 'lib', 'node_modules/stet/bin/stet.js')
  const installed = createRequire(bin)
  expect(installed.resolve('electron')).toContain(prefix)
  const helper = join(installed.resolve('node-pty/package.json'), '../prebuilds/darwin-arm64/spawn-helper')
  if (!isWindows) expect(statSync(helper).mode & 0o777).toBe(0o755)

  const command = join(prefix, isWindows ? 'stet.cmd' : 'bin/stet')
  expect(await useInstalled(command, context)).toMatchObject({ Terminal: 'ok' })

  const server = await serveStet(['serve', root], { home, bin })
  const page = await fetch(server.url)
    .then((response) => response.text())
    .finally(() => server.stop())
  expect(page).toContain('<title>Stet</title>')
})
