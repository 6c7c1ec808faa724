import { openSandbox } from '../../../src/main/sandbox/sandbox'
import { runAttached } from '../../../src/main/terminal/run-attached'

async function main([projectRoot = '', draftRoot = '', layersFolder = '', script = '']: string[]) {
  const access = () => ({ hidden: [], allowed: { hosts: [], read: [], write: [] } })
  const sandbox = openSandbox({
    support: { kind: 'overlay' },
    projectRoot,
    draftRoot,
    layersFolder,
    lent: [],
    network: false,
    access,
  })
  process.exitCode = await runAttached(
    { file: 'bash', args: ['--norc', '-c', script], cwd: sandbox.root, env: process.env },
    sandbox.launch,
  )
  await sandbox.close()
}

void main(process.argv.slice(2))
