import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ConfigurationParams, InitializeParams, InitializeResult } from 'vscode-languageserver-protocol'
import type { ChangeKind } from '../../shared/diff'
import type { FoundProblem } from './compare'
import { languageOf, type ServerSpec } from './known-servers'
import type { Launch } from './launch'
import type { ServerProcess } from './server-process'
import { tsserverSource, pullSource, pushSource } from './sources'

const FILE_EVENTS: Record<ChangeKind, number> = { added: 1, modified: 2, deleted: 3 }

/** The protocol, in terms of project paths. */
export interface Session {
  /** It answers questions. Of one that only pushes, it is not known when it has taken in a change of another file. */
  isAsked: boolean
  /** The longest unused first. */
  openPaths(): string[]
  /** Makes the server see this text in place of the disk's. Null hands the file back to the disk. */
  show(path: string, text: string | null): Promise<void>
  problemsOf(path: string): Promise<FoundProblem[]>
  didSave(path: string): Promise<void>
  didChangeOnDisk(files: { path: string; change: ChangeKind }[]): Promise<void>
}

export async function openSession({ connection }: ServerProcess, spec: ServerSpec, launch: Launch): Promise<Session> {
  const { root, processId } = launch
  const uriOf = (path: string): string => pathToFileURL(join(root, path)).href
  const rootUri = pathToFileURL(root).href
  const workspaceFolders = [{ uri: rootUri, name: basename(root) }]

  connection.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
    items.map(({ section = '' }) => launch.configuration[section] ?? null),
  )
  connection.onRequest('workspace/workspaceFolders', () => workspaceFolders)
  connection.onRequest('workspace/applyEdit', () => ({ applied: false }))
  connection.onRequest(() => null)
  connection.listen()

  const { capabilities } = await connection.sendRequest<InitializeResult>('initialize', {
    processId,
    clientInfo: { name: 'Stet' },
    rootUri,
    workspaceFolders,
    initializationOptions: launch.initializationOptions,
    capabilities: {
      workspace: { configuration: true, didChangeWatchedFiles: {} },
      textDocument: {
        synchronization: { didSave: true },
        publishDiagnostics: { versionSupport: true },
        diagnostic: { dynamicRegistration: spec.dialect === 'pyright' },
      },
    },
  } satisfies InitializeParams)
  await connection.sendNotification('initialized', {})

  const canPull = spec.dialect === 'pyright' || capabilities.diagnosticProvider !== undefined
  const source = (spec.dialect === 'typescript' ? tsserverSource : canPull ? pullSource : pushSource)(connection)
  const texts = new Map<string, string>()
  let version = 0

  return {
    isAsked: canPull || spec.dialect === 'typescript',
    openPaths: () => [...texts.keys()],
    async show(path, text) {
      const [uri, shown] = [uriOf(path), texts.get(path) ?? null]
      texts.delete(path)
      if (text !== null) texts.set(path, text)
      if (text === shown) return
      if (text === null) return connection.sendNotification('textDocument/didClose', { textDocument: { uri } })
      version += 1
      await source.willChange?.(uri, version)
      if (shown === null) {
        const textDocument = { uri, version, text, languageId: languageOf(spec, path) }
        return connection.sendNotification('textDocument/didOpen', { textDocument })
      }
      const change = { textDocument: { uri, version }, contentChanges: [{ text }] }
      return connection.sendNotification('textDocument/didChange', change)
    },
    problemsOf: (path) => source.problemsOf(uriOf(path)),
    didSave: (path) =>
      connection.sendNotification('textDocument/didSave', {
        textDocument: { uri: uriOf(path) },
        text: texts.get(path),
      }),
    didChangeOnDisk(files) {
      if (files.some(({ path, change }) => change !== 'modified' || path.endsWith('.json'))) source.forgetImports?.()
      return connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: files.map(({ path, change }) => ({ uri: uriOf(path), type: FILE_EVENTS[change] })),
      })
    },
  }
}
