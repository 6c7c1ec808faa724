import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createDraftFolders } from '../../../src/main/drafts/draft-folders'
import type { DraftCopy } from '../../../src/main/drafts/types'
import type { FileState } from '../../../src/main/history/file-state'
import { readRulesOf } from '../../../src/main/permissions/path-rules'
import { hashSync } from '../../../src/main/support/hash'
import { runCommand } from '../../../src/main/terminal/run-command'
import { failOnReport, scratch } from '../../support/fixtures'
import type { Files } from '../../support/scratch'
import { isWindows } from '../../support/system'
import { reopenWorkspace } from '../../support/workspace'

type Options = Parameters<typeof reopenWorkspace>[1]

export const NONE = new Map<string, FileState>()

export const access = () => ({ hidden: [], allowed: { hosts: [], read: [], write: [] } })

export { sh } from '../../support/system'

export async function reopenFolders(place: { root: string; home: string }, options?: Options) {
  const opened = await reopenWorkspace(place, options)
  const readRules = () => readRulesOf(opened.settings.current())
  const folders = createDraftFolders({ ...opened, report: failOnReport, readRules, access })
  onTestFinished(folders.close)
  async function held(text: string, mode = isWindows ? 0o666 : 0o644): Promise<FileState> {
    const bytes = Buffer.from(text)
    const hash = hashSync(bytes)
    await opened.workspace.contents.hold('test', [hash], new Map([[hash, bytes]]))
    return { kind: 'file', hash, size: bytes.length, mode }
  }
  const textOf = async (state: FileState) =>
    state?.kind === 'file' ? (await opened.workspace.contents.read(state.hash)).toString() : state
  return { ...opened, folders, held, textOf }
}

export const openFolders = (files?: Files, options?: Options) => reopenFolders(scratch(files), options)

export async function runIn({ sandbox }: DraftCopy, command: string) {
  let output = ''
  const { launch } = sandbox
  await runCommand({ command, cwd: sandbox.root, timeoutMs: 60_000, launch, onOutput: (text) => (output += text) })
  return output
}

/** Every path under `root`, with its state. */
export function statesIn(root: string, folder = '', found = new Map<string, FileState>()) {
  for (const name of readdirSync(join(root, folder))) {
    const path = folder ? `${folder}/${name}` : name
    const stats = lstatSync(join(root, path))
    const mode = stats.mode & 0o7777
    if (stats.isSymbolicLink()) found.set(path, { kind: 'link', target: readlinkSync(join(root, path)) })
    else if (stats.isDirectory()) statesIn(root, path, found.set(path, { kind: 'folder', mode }))
    else found.set(path, { kind: 'file', hash: hashSync(readFileSync(join(root, path))), size: stats.size, mode })
  }
  return found
}
