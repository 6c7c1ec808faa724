// A real MCP server. Run as a program it speaks over stdio; mcp-http.ts serves the same one over HTTP.
import { spawn } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

const text = (words) => ({ type: 'text', text: words })
const says = (words) => ({ content: [text(words)] })

export function createDemoServer() {
  const server = new McpServer({ name: 'demo', version: '1.0.0' }, { instructions: 'Echo before you write.' })
  const tool = (name, shape, run) =>
    server.registerTool(name, { description: `The ${name} tool.`, inputSchema: z.object(shape) }, run)

  const echo = tool('echo', { message: z.string() }, ({ message }) => says(`Echo: ${message}`))
  tool('send', { content: z.array(z.any()) }, ({ content }) => ({ content }))
  tool('flood', { size: z.number() }, ({ size }) => says('x'.repeat(size)))
  tool('write', { path: z.string() }, ({ path }) => (writeFileSync(path, 'by the server\n'), says('Written.')))
  tool('environment', {}, () => says(JSON.stringify(process.env)))
  tool('crash', {}, () => process.exit(3))
  tool('hang', {}, async (_input, { mcpReq }) => {
    const { progressToken } = mcpReq._meta
    await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 1, total: 9 } })
    return new Promise(() => undefined)
  })
  tool('spawn', {}, () => {
    const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' })
    return says(`pid=${process.pid} pid=${child.pid}`)
  })
  tool('change', {}, () => {
    echo.remove()
    tool('late', { word: z.string() }, ({ word }) => says(`Late: ${word}`))
    return says('Changed.')
  })
  const either = fromJsonSchema({ type: 'object', anyOf: [{ required: ['a'] }, { required: ['b'] }] })
  server.registerTool('pick.one', { inputSchema: either }, (input) => says(`Picked ${Object.keys(input)}`))

  const argsSchema = z.object({ file: z.string(), focus: z.string().optional() })
  server.registerPrompt('review', { description: 'Review a file', argsSchema }, ({ file, focus = 'anything' }) => ({
    messages: [text(`Review ${file} for ${focus}.`), { type: 'image', mimeType: 'image/png', data: PIXEL }].map(
      (content) => ({ role: 'user', content }),
    ),
  }))
  server.registerPrompt('greet', { description: 'Say hello' }, () => ({
    messages: [{ role: 'user', content: text('Say hello.') }],
  }))
  return server
}

if (process.argv[2] === 'stdio') {
  const { WAIT_FOR, DEMO_TOKEN } = process.env
  // More than a pipe holds, so a client that does not read it stalls the server.
  process.stderr.write(`${'noise\n'.repeat(20_000)}Listening with ${DEMO_TOKEN ?? 'no token'}\n`)
  process.stdout.write('A banner, which is no message.\n')
  while (WAIT_FOR && !existsSync(WAIT_FOR)) await delay(10)
  await createDemoServer().connect(new StdioServerTransport())
}
