import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { MessageConnection } from 'vscode-jsonrpc'
import type { Diagnostic, DocumentDiagnosticReport, PublishDiagnosticsParams } from 'vscode-languageserver-protocol'
import { Listeners } from '../support/listeners'
import type { FoundProblem } from './compare'

/** How a server is asked what is wrong with the text that it has. */
export interface ProblemSource {
  problemsOf(uri: string): Promise<FoundProblem[]>
  /** Called before the server is sent a new text. */
  willChange?(uri: string, version: number): Promise<void>
  /** Called when the files that an import can lead to may have changed. */
  forgetImports?(): void
}

const SEVERITIES: Record<number, FoundProblem['severity']> = { 1: 'error', 2: 'warning' }

function problemsIn(diagnostics: Diagnostic[]): FoundProblem[] {
  return diagnostics.flatMap(({ range, message, severity: level = 1 }) => {
    const severity = SEVERITIES[level]
    const text = typeof message === 'string' ? message : message.value
    return severity ? [{ line: range.start.line + 1, column: range.start.character, message: text, severity }] : []
  })
}

export const pullSource = (connection: MessageConnection): ProblemSource => ({
  async problemsOf(uri) {
    const params = { textDocument: { uri } }
    const report = await connection.sendRequest<DocumentDiagnosticReport>('textDocument/diagnostic', params)
    if (report.kind !== 'full') throw new Error('it gave no list of problems')
    return problemsIn(report.items)
  },
})

interface TsserverAnswer {
  body?: { start: { line: number; offset: number }; text: string; category: string }[]
}

/** What this server pushes names no version and comes in parts, so tsserver is asked through it instead. */
export function tsserverSource(connection: MessageConnection): ProblemSource {
  const ask = (request: string, input: object, options = {}): Promise<TsserverAnswer | null> =>
    connection.sendRequest('workspace/executeCommand', {
      command: 'typescript.tsserverRequest',
      arguments: [request, input, options],
    })
  let isOutdated = false

  return {
    // It goes by its own watchers, which can be seconds late.
    forgetImports: () => void (isOutdated = true),
    async problemsOf(uri) {
      if (isOutdated) {
        isOutdated = false
        // An older tsserver does it without an answer. If it fails, the next check tries again.
        ask('reloadProjects', {}, { isAsync: true }).catch(() => (isOutdated = true))
      }
      const problems: FoundProblem[] = []
      for (const request of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
        const answer = await ask(request, { file: uri })
        if (!answer?.body) throw new Error('tsserver gave no list of problems')
        for (const { start, text, category } of answer.body) {
          if (category !== 'error' && category !== 'warning') continue
          problems.push({ line: start.line, column: start.offset - 1, message: text, severity: category })
        }
      }
      return problems
    },
  }
}

const QUIET_MILLISECONDS = 300
const LATE_ANSWER_MILLISECONDS = 2000

interface AwaitedAnswer {
  version: number
  problems?: FoundProblem[]
  quiet?: NodeJS.Timeout
}

/** For a server that only pushes: its answer is the last list that it sends for a text before it falls quiet. */
export function pushSource(connection: MessageConnection): ProblemSource {
  const documents = new Map<string, AwaitedAnswer>()
  const answers = new Listeners()
  let namesVersions = false
  // Servers spell a URI in their own way.
  const keyOf = (uri: string): string => (uri.startsWith('file:') ? fileURLToPath(uri).toLowerCase() : uri)

  connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
    const document = documents.get(keyOf(params.uri))
    namesVersions ||= typeof params.version === 'number'
    if (!document || (params.version ?? document.version) !== document.version) return
    const problems = problemsIn(params.diagnostics)
    clearTimeout(document.quiet)
    document.quiet = setTimeout(() => {
      document.problems = problems
      answers.emit()
    }, QUIET_MILLISECONDS).unref()
  })

  const problemsOf = (uri: string): Promise<FoundProblem[]> =>
    new Promise((resolve) => {
      const look = (): void => {
        const problems = documents.get(keyOf(uri))?.problems
        if (!problems) return
        unsubscribe()
        resolve(problems)
      }
      const unsubscribe = answers.add(look)
      look()
    })

  return {
    problemsOf,
    async willChange(uri, version) {
      // Without versions, a late answer about the last text would pass for one about the next.
      if (documents.has(keyOf(uri)) && !namesVersions) {
        await Promise.race([problemsOf(uri), delay(LATE_ANSWER_MILLISECONDS, undefined, { ref: false })])
      }
      documents.set(keyOf(uri), { version })
    },
  }
}
