import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { removeTree } from '../../../src/main/sandbox/layers'
import { openSandbox } from '../../../src/main/sandbox/sandbox'
import type { Access, Sandbox, SandboxKind, SandboxOptions } from '../../../src/main/sandbox/types'
import { runCommand, type CommandOptions } from '../../../src/main/terminal/run-command'
import { makeScratch, writeFiles, type Files } from '../../support/scratch'

export const CONTAINED: SandboxKind[] = ['overlay', 'bind', 'own-path']

export async function runIn(sandbox: Sandbox, command: string, options: Partial<CommandOptions> = {}) {
  const { launch, outcome } = sandbox.command()
  let output = ''
  const onOutput = (text: string) => {
    output += text
    options.onOutput?.(text)
  }
  const status = await runCommand({ command, cwd: sandbox.root, timeoutMs: 50_000, launch, ...options, onOutput })
  return { status, output, ...(await outcome(output)) }
}

/** A project, a home folder with STET_HOME in it, and a draft that starts with the `shared` files. */
export function makeDraft(kind: SandboxKind, files: { shared?: Files; project?: Files; home?: Files } = {}) {
  const { base, root, home } = makeScratch({ ...files.shared, ...files.project })
  const stetHome = join(home, 'stet')
  const [draftRoot, layersFolder] = [join(stetHome, 'draft'), join(stetHome, 'layers')]
  mkdirSync(draftRoot, { recursive: true })
  writeFiles(draftRoot, files.shared ?? {})
  writeFiles(home, files.home ?? {})
  vi.stubEnv('HOME', home)
  vi.stubEnv('LC_ALL', 'C')
  for (const name of Object.keys(process.env))
    if (/^(XDG_|npm_config_|CARGO_HOME|GO(PATH|CACHE|MODCACHE))|_CACHE_DIR$|_proxy$/i.test(name))
      vi.stubEnv(name, undefined)
  const access: Access = { hidden: [stetHome], allowed: { hosts: [], read: [], write: [] } }
  const opened: Sandbox[] = []
  onTestFinished(async () => {
    await Promise.all(opened.map((sandbox) => sandbox.close()))
    vi.unstubAllEnvs()
    await removeTree(base)
  })

  function open(options: Partial<SandboxOptions> = {}) {
    const folders = { projectRoot: root, draftRoot, layersFolder }
    const sandbox = openSandbox({
      support: { kind },
      ...folders,
      lent: [],
      network: false,
      access: () => access,
      ...options,
    })
    opened.push(sandbox)
    return { sandbox, run: (command: string, more?: Partial<CommandOptions>) => runIn(sandbox, command, more) }
  }
  return { base, root, home, stetHome, draftRoot, layersFolder, access, open }
}
