import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn as spawnPty } from 'node-pty'
import { expect, onTestFinished } from 'vitest'
import { removeTree } from '../../../../src/main/sandbox/layers'
import { makeScratch, type Files } from '../../../support/scratch'
import { startScriptedApi } from '../../../support/scripted-api'
import { environmentFor, runStet, STET_BIN, type Environment } from '../../../support/stet-process'
import { isWindows, sh } from '../../../support/system'

export const eventsOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

/** A project, a scripted model, and the built command line to use them with. */
export async function setUp(files: Files = { 'a.txt': 'one\n' }, everyEnv: Environment = {}) {
  const { base, root, home, remove } = makeScratch(files)
  onTestFinished(() => (isWindows ? remove() : removeTree(base)))
  const api = await startScriptedApi()
  onTestFinished(api.close)
  const options = (env?: Environment) => ({ home, cwd: root, env: { ...api.env, ...everyEnv, ...env } })
  const stet = (args: string[], env?: Environment) => runStet(args, options(env))
  const drafts = async () => JSON.parse((await stet(['draft', 'list', '--json'])).stdout)
  const inDraft = (script: string, ...flags: string[]) => stet(['draft', 'run', ...flags, '--', 'sh', '-ec', script])

  /** Runs a script in a new draft, and gives its ID. */
  async function makeDraft(script: string): Promise<string> {
    const { status, stderr } = await inDraft(script)
    expect(status, stderr).toBe(0)
    return /^Draft (\S+) changes/m.exec(stderr)![1]
  }

  function onTerminal(args: string[]) {
    const pty = spawnPty(process.execPath, [STET_BIN, ...args], { cwd: root, env: environmentFor(home, options().env) })
    let screen = ''
    pty.onData((data) => (screen += data))
    const exited = new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode)))
    /** Waits for it, and then forgets what was shown. */
    async function shows(pattern: RegExp) {
      await expect.poll(() => screen).toMatch(pattern)
      screen = ''
    }
    return { pty, exited, shows }
  }

  return {
    ...{ base, root, home, api, options, stet, drafts, inDraft, makeDraft, onTerminal },
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    sh: (script: string) => sh(root, script),
  }
}
