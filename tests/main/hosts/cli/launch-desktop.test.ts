import { chmodSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { explainStartFailure } from '../../../../src/main/hosts/cli/start-failure'
import { obstacleOn } from '../../../../src/main/hosts/machine'
import { writeFiles } from '../../../support/scratch'
import { serveStet } from '../../../support/stet-process'
import { setUp } from './harness'

const SANDBOX_ABORT =
  "[7:0101/000000.1:FATAL:setuid_sandbox_host.cc(158)] The SUID sandbox helper binary was found, but is not configured correctly. Rather than run without sandboxing I'm aborting now."

test.each([
  ['is missing', undefined, /Electron could not be run: .*ENOENT/],
  ...(process.platform === 'linux'
    ? [
        [
          'aborts',
          `echo "${SANDBOX_ABORT}" >&2; exit 133`,
          /user namespace.*\n.*chmod 4755 \S+\/chrome-sandbox\n/,
        ] as const,
      ]
    : []),
])('where Electron %s, stet says why and serves the web host', async (_how, script, reason) => {
  const { home, options } = await setUp()
  if (script) {
    writeFiles(home, { electron: `#!/bin/sh\n${script}\n` })
    chmodSync(join(home, 'electron'), 0o755)
  }
  const server = await serveStet(['.'], options({ DISPLAY: ':99', ELECTRON_OVERRIDE_DIST_PATH: home }))
  onTestFinished(() => void server.stop())
  expect(server.printed.stdout).toMatch(reason)
  expect(server.printed.stdout + server.printed.stderr).not.toContain('FATAL')
  expect((await fetch(server.url)).status).toBe(200)
  await server.stop()
})

test.each([
  ['electron: error while loading shared libraries: libnss3.so: cannot open shared object file', /needs libnss3\.so,/],
  ['[1:FATAL] Running as root without --no-sandbox is not supported.', /not run as root.*ordinary user/],
  ['[1:ERROR] Missing X server or $DISPLAY', /display does not answer.*stet serve/],
  [SANDBOX_ABORT, /path with no space/],
  ['Something new', /ended with SIGTRAP\. Something new/],
])('%s is put into words', (printed, words) => {
  expect(Object.values(explainStartFailure('/my apps/electron', 'SIGTRAP', printed)).join(' ')).toMatch(words)
})

test('a machine is turned away exactly when libsql has no build for it', () => {
  const manifest = join(createRequire(import.meta.url).resolve('libsql'), '../package.json')
  const builds = Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).optionalDependencies)
  for (const platform of ['linux', 'darwin', 'win32'] as const) {
    for (const arch of ['x64', 'arm64'] as const) {
      const isBuilt = builds.some((name) => name.startsWith(`@libsql/${platform}-${arch}`))
      expect(obstacleOn({ platform, arch }) === undefined, `${platform} ${arch}`).toBe(isBuilt)
    }
  }
})
