import { expect, onTestFinished, test } from 'vitest'
import { startHttpDemo, stdioDemo } from '../../../support/mcp'
import { isRunning, pidsIn } from '../../../support/processes'
import { writeFiles } from '../../../support/scratch'
import { call } from '../../../support/scripted-api'
import { setUp } from './harness'

test("a run has a server's tools and prompts from its first request, and names the servers that it goes without", async () => {
  const demo = await startHttpDemo()
  onTestFinished(demo.close)
  const theirs = { untrusted: demo.setting, socket: { type: 'ws' } }
  const { home, api, stet } = await setUp({ '.mcp.json': JSON.stringify({ mcpServers: theirs }) })
  const mcpServers = {
    demo: demo.setting,
    dead: { command: process.execPath, args: ['-e', 'console.error("No database"), process.exit(2)'] },
  }
  writeFiles(home, { 'settings.json': JSON.stringify({ mcpServers }) })
  api.reply(call('mcp__demo__echo', { message: 'hi' }), call('mcp__demo__flood', { size: 1 }))

  const { status, stderr } = await stet(['run', '--allow', 'mcp__demo__echo', '/demo:review a.txt'])
  expect(status).toBe(0)
  expect(stderr).toMatch(
    /until you trust it[^]*socket in .mcp.json is left out[^]*dead is not ready.*status 2.\n +No database/,
  )
  const [first, second] = api.requests
  expect(first.told).toContain('Review a.txt for anything.')
  expect(first.body.tools!.map(({ name }) => name)).toContain('mcp__demo__echo')
  expect(JSON.stringify(first.body)).not.toContain('untrusted')
  expect(second.results).toMatchObject([
    { text: 'Echo: hi' },
    { text: expect.stringContaining('Nobody could be asked') },
  ])
})

test.skipIf(process.platform === 'win32')(
  'a terminal is asked, and a killed Stet leaves no server or child',
  async () => {
    const { home, api, onTerminal } = await setUp()
    writeFiles(home, { 'settings.json': JSON.stringify({ mcpServers: { demo: stdioDemo() } }) })
    api.reply(call('mcp__demo__spawn', {}))
    api.reply('Never sent').held()
    const { pty, shows } = onTerminal(['run', 'go'])
    await shows(/The MCP server demo can write[^]*spawn \{\}[^]*Allow it/)
    pty.write('y\n')
    await expect.poll(() => api.requests).toHaveLength(2)
    const pids = pidsIn(api.requests[1].told)
    expect(pids.filter(isRunning)).toHaveLength(2)
    pty.kill('SIGKILL')
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  },
)
