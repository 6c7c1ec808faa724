// Opens a draft, changes a file in it, and dies before anything is collected.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createDraftFolders } from '../../../src/main/drafts/draft-folders'
import { openStore } from '../../../src/main/store/store'
import { openWorkspace } from '../../../src/main/workspace/workspace'

async function main(root: string, home: string) {
  const values = { historyLimitMb: 100, permissions: { deny: [] } }
  const settings = { current: () => values, problem: () => undefined } as never
  const shared = { store: openStore({ home, root }), settings, report: console.error }
  const workspace = await openWorkspace({ ...shared, root, publish: () => undefined, watch: false })
  const access = () => ({ hidden: [], allowed: { hosts: [], read: [], write: [] } })
  const folders = createDraftFolders({
    ...shared,
    workspace,
    access,
    readRules: () => ({ key: '', names: /^/, denies: () => false }),
  })
  const copy = await folders.open('killed', { states: new Map() })
  writeFileSync(join(copy.root, 'a.txt'), 'command')
  process.kill(process.pid, 'SIGKILL')
}

void main(process.argv[2], process.argv[3])
