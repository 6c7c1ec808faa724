import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { signalProcess } from '../../../src/main/support/process-tree'
import { stdioDemo } from '../../support/mcp'
import { isRunning, pidsIn } from '../../support/processes'
import { httpDemo, startWith } from './helpers'

describe('over stdio', () => {
  test("it gets its own variables but not Stet's, and its log hides their values", async () => {
    for (const name of ['ANTHROPIC_API_KEY', 'OTHER_KEY', 'MY_TOKEN']) vi.stubEnv(name, `value-of-${name}`)
    onTestFinished(() => void vi.unstubAllEnvs())
    const agent = await startWith(stdioDemo({ DEMO_TOKEN: '${MY_TOKEN}', KEY: '${ANTHROPIC_API_KEY}' }))
    expect((await agent.use('environment')).text.match(/value-of-\w+/g)).toEqual(['value-of-MY_TOKEN'])
    await expect.poll(() => agent.server().log.text()).toMatch(/^(noise\n){499}Listening with \$\{MY_TOKEN\}$/)
  })

  test("in a draft its question says so, and its writes are on the project's timeline as that call's", async () => {
    const agent = await startWith(stdioDemo(), { allow: [], mode: 'draft' })
    const writing = agent.use('write', { path: 'a.txt' })
    const { id, subject } = await agent.question()
    expect(subject).toMatchObject({ kind: 'mcp', isInDraft: true })
    await agent.permissions.answer(id, { kind: 'allow', scope: 'once' })

    expect((await writing).text).toContain('in the project itself')
    expect(agent.text('a.txt')).toBe('by the server\n')
    const [item] = await agent.itemsOf('tool')
    expect(agent.workspace.entriesAfter(0)).toMatchObject([
      { id: item.entries![0], label: 'mcp__demo__write', conversation: agent.id, files: [{ path: 'a.txt' }] },
    ])
  })

  test('one that dies says how, takes its children along and starts again; one that is removed ends', async () => {
    const agent = await startWith(stdioDemo())
    const first = pidsIn((await agent.use('spawn')).text)
    expect(await agent.use('crash')).toMatchObject({ isError: true, text: expect.stringContaining('status 3') })
    expect(agent.server().state).toEqual({ kind: 'failed', problem: 'It ended with status 3.' })
    if (process.platform === 'linux') expect(first.filter(isRunning)).toEqual([])
    else signalProcess(first[1], 'SIGKILL')

    expect((await agent.use('flood', { size: 33 << 20 })).text).toContain('a message of over 32 MB')
    const second = pidsIn((await agent.use('spawn')).text)
    expect(second.filter(isRunning)).toHaveLength(2)
    agent.settings.values.mcpServers = {}
    agent.mcp.followSettings()
    await expect.poll(() => second.filter(isRunning)).toEqual([])
  })

  test('one that does not answer holds up no turn, and its tools are told when they come', async () => {
    const agent = await startWith(stdioDemo({ WAIT_FOR: 'go' }), { isWaitedFor: false })
    expect(await agent.turn()).toEqual({ outcome: 'done' })
    expect(agent.declared().filter((name) => /mcp/i.test(name))).toEqual(['McpCall'])

    agent.put({ go: '' })
    await agent.server().started
    await agent.turn()
    expect(agent.told()).toContain('mcp__demo__echo: The echo tool.')
  })

  test('a program that is missing is named', async () => {
    const command = join(import.meta.dirname, 'missing')
    const agent = await startWith({ command })
    expect((await agent.use('echo')).text).toBe(`The MCP server demo is not ready. ${command} was not found.`)
  })
})

describe('over HTTP', () => {
  test('it is sent its headers, and a session that it forgot is made again', async () => {
    const demo = await httpDemo()
    const agent = await startWith({ ...demo.setting, headers: { 'X-Team': '${TEAM:-blue}' } })
    demo.sessions.clear()
    expect((await agent.use('echo', { message: 'again' })).text).toBe('Echo: again')
    expect(new Set(demo.requests.map(({ headers }) => headers['x-team']))).toEqual(new Set(['blue']))
  })

  test('a call shows its progress, and ends at Stop, at its time limit or when the server goes', async () => {
    const demo = await httpDemo()
    const agent = await startWith(demo.setting)
    async function hang() {
      const result = agent.use('hang')
      await expect.poll(async () => (await agent.itemsOf('tool')).at(-1)?.text).toBe('1 of 9\n')
      return { result }
    }
    await hang()
    await agent.conversations.stop(agent.id)
    expect((await agent.itemsOf('tool'))[0]).toMatchObject({ ending: 'stopped', status: 'error' })

    agent.settings.values.mcpServers = { demo: { ...demo.setting, timeout: 50 } }
    expect((await agent.use('hang')).text).toContain('no answer for 0.05 s')

    agent.settings.values.mcpServers = { demo: demo.setting }
    const { result } = await hang()
    await demo.close()
    expect((await result).isError).toBe(true)
    expect(agent.server().state.kind).toBe('failed')
  })

  test.each(['file:///nowhere', '${UNSET_ADDRESS}'])('%s is no address', async (url) => {
    const agent = await startWith({ type: 'http', url })
    expect(agent.server().state).toEqual({ kind: 'failed', problem: expect.stringContaining('must begin with http') })
  })
})
