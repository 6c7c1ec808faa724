import { expect, onTestFinished } from 'vitest'
import { startAgent } from '../../support/conversations'
import { startHttpDemo } from '../../support/mcp'
import { call } from '../../support/scripted-api'

export async function httpDemo(options?) {
  const demo = await startHttpDemo(options)
  onTestFinished(demo.close)
  return demo
}

/** A conversation with one server, named demo. Unless `isWaitedFor` is false, it has started or failed. */
export async function startWith(demo, { allow = ['mcp__demo'], isWaitedFor = true, ...settings } = {}) {
  const agent = await startAgent(
    { 'a.txt': 'one\n' },
    { mcpServers: { demo }, permissions: { allow, deny: [] }, ...settings },
  )
  await agent.mcp.whenStarted(isWaitedFor ? 60_000 : 0)
  const server = () => agent.mcp.get('demo')

  /** Has the model make one call, and gives what it is told. */
  async function make(name: string, input = {}) {
    agent.api.reply(call(name, input))
    await agent.turn()
    return agent.api.requests.at(-1)!.results[0]
  }

  return {
    ...agent,
    server,
    make,
    use: (tool: string, input?) => make(`mcp__demo__${tool}`, input),
    declared: () => agent.api.requests.at(-1)!.body.tools!.map(({ name }) => name),
    becomes: (kind: string) => expect.poll(() => server().state.kind).toBe(kind),
  }
}
