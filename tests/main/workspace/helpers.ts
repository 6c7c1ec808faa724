import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { bytesByHash, stateOf } from '../../../src/main/history/file-content'
import { hashSync } from '../../../src/main/support/hash'
import type { Cause, Workspace } from '../../../src/main/workspace/types'
import type { EntryFile } from '../../../src/shared/timeline'
import { sh } from '../../support/system'

export const AGENT: Cause = { author: 'agent', label: 'Edit' }
export const GIT = 'git -c user.name=t -c user.email=t@example.com -c init.defaultBranch=main'

export { numbered } from '../../support/numbered'
export { isWindows } from '../../support/system'

export const shell = ({ root }: { root: string }, script: string) => sh(root, script)

export const textOf = ({ root }: { root: string }, path: string) => readFileSync(join(root, path), 'utf8')

type Content = string | Buffer | null

const loaded = (content: Content) =>
  content === null ? null : { bytes: Buffer.from(content), hash: hashSync(content) }

/** Null: no file. */
export const changeOf = (path: string, before: Content, after: Content) => ({
  change: { path, before: stateOf(loaded(before)), after: stateOf(loaded(after)) },
  after: loaded(after),
})

/** A change from what is on disk now. */
export const changeTo = ({ root }: { root: string }, path: string, content: Content) =>
  changeOf(path, existsSync(join(root, path)) ? readFileSync(join(root, path)) : null, content)

export const apply = (workspace: Workspace, changes: ReturnType<typeof changeOf>[], cause = AGENT) =>
  workspace.apply(
    changes.map(({ change }) => change),
    cause,
    bytesByHash(...changes.map(({ after }) => after)),
  )

export function edit(workspace: Workspace, files: Record<string, Content>, cause = AGENT) {
  const changes = Object.entries(files).map(([path, content]) => changeTo(workspace, path, content))
  return apply(workspace, changes, cause)
}

/** Runs a script as one of the agent's commands, and gives its entry. */
export async function command(workspace: Workspace, script: string) {
  const recording = await workspace.startRecording({ author: 'command', label: script })
  shell(workspace, script)
  return (await recording.end())!
}

export const rewind = (workspace: Workspace, { id }: { id: number }, paths?: string[]) =>
  workspace.restore({ kind: 'rewind', entry: id, paths })

export const undo = (workspace: Workspace, ...entries: ({ id: number } | null)[]) =>
  workspace.restore({ kind: 'undo', entries: entries.map((entry) => entry!.id) })

export const listed = (entry: { files: EntryFile[] } | null | undefined) =>
  entry?.files.map(({ change, path }) => `${change} ${path}`)

export const story = (workspace: Workspace) =>
  workspace.entriesAfter(0).map((entry) => `${entry.author}: ${listed(entry)!.join(', ')}`)

/** Every name under the root, byte for byte, with its kind, mode and content. */
export function survey({ root }: { root: string }) {
  const found: Record<string, string> = {}
  function visit(folder: string) {
    for (const name of readdirSync(native(folder), 'latin1')) {
      const path = `${folder}/${name}`
      const stats = lstatSync(native(path))
      const mode = (stats.mode & 0o7777).toString(8)
      if (stats.isSymbolicLink()) found[path] = `link to ${readlinkSync(native(path), 'latin1')}`
      else if (stats.isFile()) found[path] = `file ${mode} ${hashSync(readFileSync(native(path)))}`
      else found[path] = `folder ${mode}`
      if (stats.isDirectory()) visit(path)
    }
  }
  const native = (path: string) => Buffer.concat([Buffer.from(root), Buffer.from(path, 'latin1')])
  visit('')
  return found
}
