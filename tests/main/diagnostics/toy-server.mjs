// A language server that finds an error for each line that says "bad", and logs what it is sent.
// Usage: toy-server.mjs LOG [versions | no-versions | pull | silent]. A text that says "crash" ends it.
// At one that says "litter" it tries to write a file.
import { appendFileSync, writeFile } from 'node:fs'
import { createMessageConnection } from 'vscode-jsonrpc/node'

const [log, manner] = process.argv.slice(2)
const record = (event) => appendFileSync(log, `${JSON.stringify({ pid: process.pid, ...event })}\n`)
const connection = createMessageConnection(process.stdin, process.stdout)

const found = new Map()
const diagnosticProvider = manner === 'pull' ? { interFileDependencies: false, workspaceDiagnostics: false } : undefined

connection.onRequest('initialize', () => ({ capabilities: { textDocumentSync: 1, diagnosticProvider } }))
connection.onRequest('textDocument/diagnostic', ({ textDocument }) => ({
  kind: 'full',
  items: found.get(textDocument.uri),
}))
connection.onRequest(() => null)
// The silent one has to be killed.
if (manner !== 'silent') connection.onNotification('exit', () => process.exit())
connection.onNotification((method, { textDocument: document, contentChanges } = {}) => {
  const text = contentChanges?.[0].text ?? document?.text
  record({ method: method.split('/').at(-1), text })
  if (text === undefined || manner === 'silent') return
  if (text.includes('litter')) writeFile('litter', '', () => undefined)
  if (text.includes('crash')) {
    console.error('out of cheese')
    process.exit(3)
  }
  const diagnostics = text.split('\n').flatMap((content, line) => {
    const start = { line, character: 0 }
    return content.includes('bad') ? [{ range: { start, end: start }, message: content, severity: 1 }] : []
  })
  found.set(document.uri, diagnostics)
  if (diagnosticProvider) return
  const version = manner === 'versions' ? document.version : undefined
  // Real servers often send what is quick to find first.
  for (const list of [[], diagnostics]) {
    connection.sendNotification('textDocument/publishDiagnostics', { uri: document.uri, version, diagnostics: list })
  }
})
connection.listen()
