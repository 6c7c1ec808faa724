// A second Stet process, for tests that kill it, limit it or take its privileges away. It prints one line of JSON.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { openStore } from '../../../src/main/store/store'
import { messageOf } from '../../../src/main/support/errors'
import { StaleFileError } from '../../../src/main/workspace/errors'
import { openWorkspace } from '../../../src/main/workspace/workspace'
import { apply, changeOf, edit, rewind, shell, story, undo } from './helpers'

export interface Errand {
  root: string
  home: string
  /** Become this user once all is loaded. */
  user?: number
  /** A text is repeated `times` times. */
  edit?: Record<string, string | { text: string; times: number } | null>
  rewind?: number
  undo?: number
  shell?: string
  /** Add one to the number in `count`, this many times. */
  increments?: number
  /** Run as an agent's command that never ends: the process dies in it. */
  dieIn?: string
  /** Watch, and run this once a warning has come. Ends at the first entry. */
  whenWarned?: string
}

async function run(errand: Errand) {
  const { root, home } = errand
  const settings = { current: () => ({ historyLimitMb: 100 }), problem: () => undefined } as never
  const report = (doing: string) => console.error(`Could not ${doing}`)
  const store = openStore({ home, root })
  const watch = Boolean(errand.whenWarned)
  const workspace = await openWorkspace({ root, store, settings, publish: () => undefined, report, watch })

  if (errand.user !== undefined) {
    await workspace.sweep()
    process.setgid!(errand.user)
    process.setuid!(errand.user)
  }
  if (errand.edit) {
    const contents = Object.entries(errand.edit).map(([path, content]) => {
      return [path, content && typeof content === 'object' ? content.text.repeat(content.times) : content]
    })
    await edit(workspace, Object.fromEntries(contents))
  }
  if (errand.shell) shell(errand, errand.shell)
  if (errand.rewind) await rewind(workspace, { id: errand.rewind })
  if (errand.undo) await undo(workspace, { id: errand.undo })
  for (let left = errand.increments ?? 0; left > 0;) {
    const bytes = readFileSync(join(root, 'count'))
    await apply(workspace, [changeOf('count', bytes, String(Number(bytes) + 1))]).then(
      () => left--,
      (error) => error instanceof StaleFileError || Promise.reject(error),
    )
  }
  if (errand.dieIn) {
    await workspace.startRecording({ author: 'command', label: errand.dieIn })
    store.tryLock('queue')
    process.kill(process.pid, 'SIGKILL')
  }
  if (errand.whenWarned) {
    while (workspace.status().warnings.length === 0) await delay(10)
    shell(errand, errand.whenWarned)
    while (workspace.latestEntryId() === 0) await delay(10)
  }
  if (errand.user !== undefined) await workspace.sweep()
  return { story: story(workspace), warnings: workspace.status().warnings }
}

void run(JSON.parse(process.argv[2]))
  .catch((error) => ({ error: messageOf(error) }))
  .then((outcome) => process.stdout.write(JSON.stringify(outcome), () => process.exit()))
