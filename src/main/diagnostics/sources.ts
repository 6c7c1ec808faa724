import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { MessageConnection } from 'vscode-jsonrpc'
import type { Diagnostic, DocumentDiagnosticReport, PublishDiagnosticsParams } from 'vscode-languageserver-protocol'
import type { Problem } from '../../shared/review'
import { Listeners } from '../support/listeners'

/** How a server is asked what is wrong with the text that it has. */
export interface ProblemSource {
  problemsOf(uri: string): Promise<Problem[]>
  /** Called before the server is sent a new text. */
  willChange?(uri: string, version: number): Promise<void>
}

const SEVERITIES: Record<number, Problem['severity']> = { 1: 'error', 2: 'warning' }

function problemsIn(diagnostics: Diagnostic[]): Problem[] {
  return diagnostics.flatMap(({ range, message, severity: level = 1 }) => {
    const severity = SEVERITIES[level]
    const text = typeof message === 'string' ? message : message.value
    return severity ? [{ line: range.start.line + 1, message: text, severity }] : []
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
  body?: { start: { line: number }; text: string; category: string }[]
}

/** What this server pushes names no version and comes in parts, so tsserver is asked through it instead. */
export const tsserverSource = (connection: MessageConnection): ProblemSource => ({
  async problemsOf(uri) {
    const problems: Problem[] = []
    for (const request of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
      const params = { command: 'typescript.tsserverRequest', arguments: [request, { file: uri }] }
      const answer = await connection.sendRequest<TsserverAnswer | null>('workspace/executeCommand', params)
      if (!answer?.body) throw new Error('tsserver gave no list of problems')
      for (const { start, text, category } of answer.body) {
        if (category !== 'error' && category !== 'warning') continue
        problems.push({ line: start.line, message: text, severity: category })
      }
    }
    return problems
  },
})

const QUIET_MILLISECONDS = 300
const LATE_ANSWER_MILLISECONDS = 2000

interface AwaitedAnswer {
  version: number
  problems?: Problem[]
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

  const problemsOf = (uri: string): Promise<Problem[]> =>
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
