import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { httpDemo, startWith } from './helpers'

async function start(more = {}) {
  const demo = await httpDemo({ needsSignIn: true })
  const agent = await startWith({ ...demo.setting, ...more })
  const folder = join(agent.home, 'mcp-sign-ins')
  async function signIn() {
    expect(await (await fetch(await agent.server().signIn())).text()).toContain('You are signed in')
    await agent.becomes('ready')
  }
  return { ...demo, agent, signIn, stored: () => readdirSync(folder).map((name) => join(folder, name)) }
}

test('it waits for the person, keeps the tokens to itself, and lasts until they sign out', async () => {
  const { agent, oauth, requests, signIn, stored } = await start()
  expect((await agent.use('echo', { message: 'x' })).text).toContain('needs you to sign in')
  expect(requests.map(({ path }) => path)).toEqual(['/mcp'])

  await signIn()
  expect((await agent.use('echo', { message: 'in' })).text).toBe('Echo: in')
  if (process.platform !== 'win32') expect(stored().map((path) => statSync(path).mode & 0o777)).toEqual([0o600])
  agent.server().log.add(`It said ${oauth.issued[0]}`)
  const seen = JSON.stringify([agent.events, agent.server().log.text(), agent.server().state, agent.api.requests])
  for (const token of oauth.issued) expect(seen).not.toContain(token)

  const { mcp } = await agent.restart()
  await mcp.whenStarted(60_000)
  expect(mcp.get('demo').state.kind).toBe('ready')
  mcp.get('demo').signOut()
  await expect.poll(() => mcp.get('demo').state.kind).toBe('needs-sign-in')
  expect(stored()).toEqual([])
})

test('calls that find the token expired renew it once, and a refused renewal asks for a sign-in', async () => {
  const { agent, oauth, signIn } = await start()
  await signIn()
  oauth.accessTokens.clear()
  await Promise.all([1, 2, 3].map(() => agent.server().getPrompt('greet', {})))
  expect(oauth.refreshes).toBe(1)

  oauth.accessTokens.clear()
  oauth.refreshTokens.clear()
  expect((await agent.use('echo', { message: 'x' })).text).toContain('needs you to sign in')
  expect(agent.server()).toMatchObject({ state: { kind: 'needs-sign-in' }, isSignedIn: false })
  await signIn()
})

test("a return with another state changes nothing, and the service's refusal is shown", async () => {
  const { agent, oauth, signIn } = await start({ oauth: { scopes: ['read', 'write'] } })
  const page = new URL(await agent.server().signIn())
  expect(page.searchParams.get('scope')).toBe('read write')
  expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=x&state=other`)).status).toBe(400)
  expect(agent.server().state).toEqual({ kind: 'needs-sign-in', url: page.href })

  oauth.isRefusing = true
  await fetch(page)
  await expect.poll(() => agent.server().state).toMatchObject({ problem: expect.stringContaining('access_denied') })
  oauth.isRefusing = false
  await signIn()
})

test('a call that needs more rights has the next sign-in ask for them', async () => {
  const { agent, oauth, signIn } = await start()
  await signIn()
  oauth.missingScope = 'admin'
  expect((await agent.use('echo', { message: 'x' })).text).toContain('needs you to sign in')
  await agent.turn()
  expect(new URL(await agent.server().signIn()).searchParams.get('scope')).toBe('admin')
})

test('a sign-in page that is not on the web is never handed to the window', async () => {
  const { agent, oauth } = await start()
  oauth.page = 'someapp://authorize'
  await expect(agent.server().signIn()).rejects.toThrow('not an https address')
})

test('a damaged sign-in is dropped without being quoted', async () => {
  const { agent, signIn, stored } = await start()
  await signIn()
  writeFileSync(stored()[0], 'half-a-token')
  agent.server().restart()
  await agent.becomes('needs-sign-in')
  expect(agent.server().log.text()).toContain('damaged')
  expect(agent.server().log.text()).not.toContain('half')
})

test('a key of its own that is refused is a failure, and no sign-in', async () => {
  const { agent } = await start({ headers: { Authorization: 'Bearer wrong-key' } })
  expect(agent.server().state).toEqual({ kind: 'failed', problem: 'It answered with status 401.' })
})
