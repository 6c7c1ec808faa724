import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openProfile } from '../../../../src/main/hosts/profile'
import { createSession } from '../../../../src/main/hosts/session'
import { childEnvironment } from '../../../../src/main/terminal/programs'
import { scratch } from '../../../support/fixtures'
import { serve } from '../../providers/helpers'

function start(variables = {}) {
  const { home } = scratch()
  const profile = openProfile(home, { credentials: async () => ({ variables }) })
  const session = createSession({ profile, host: 'web' })
  onTestFinished(session.close)
  const shown: unknown[] = []
  session.subscribe((event) => shown.push(event))
  async function call(name: string, input = {}) {
    const reply = await session.call(name, input)
    shown.push(reply)
    return reply.ok ? reply.value : reply.message
  }
  return { home, profile, call, shown, keyFiles: () => readdirSync(home).filter((name) => name.startsWith('api-key')) }
}

test('a provider is tested and saved, and its key stays with its host and out of the window', async () => {
  const { home, profile, call, shown, keyFiles } = start()
  const [server, elsewhere] = [await serve('gemini', { key: 'its-secret' }), await serve('gemini')]
  const { setting, model } = server
  const name = '../mine'
  expect(await call('provider.test', { name, setting, key: 'wrong' })).toMatchObject({
    problem: expect.stringContaining('refused'),
  })
  expect(await call('provider.test', { name, setting, key: 'its-secret' })).toMatchObject({ model, problem: undefined })
  expect(keyFiles()).toEqual([])

  await call('provider.save', { name, setting, key: 'its-secret' })
  profile.userSettings.set(['providers', name, 'headers'], { 'x-team': 'team-secret' })
  await call('provider.save', { name, setting: { ...setting, model } })
  expect(profile.userSettings.view().values).toMatchObject({
    provider: name,
    providers: { [name]: { model, headers: {} } },
  })
  expect(readFileSync(join(home, 'settings.json'), 'utf8')).not.toContain('its-secret')
  if (process.platform !== 'win32') expect(statSync(join(home, keyFiles()[0])).mode & 0o777).toBe(0o600)

  for (const tried of [setting, elsewhere.setting]) {
    expect(await call('provider.test', { name, setting: tried })).toMatchObject({ problem: undefined })
  }
  expect(JSON.stringify(elsewhere.allHeaders)).not.toContain('secret')
  await call('provider.overview')
  expect(JSON.stringify(shown)).not.toMatch(/its-secret|team-secret/)

  await call('provider.remove', { name })
  expect([keyFiles(), profile.userSettings.view().values]).toEqual([[], { providers: {} }])
})

test("a key's variable is read from the login shell too, and is withheld as soon as the settings name it", async () => {
  const { profile, call } = start({ FROM_PROFILE: 'its-secret' })
  const { setting } = await serve('openai-chat', { key: 'its-secret' })
  vi.stubEnv('FROM_SHELL', 'its-secret')
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const keyVariable of ['FROM_PROFILE', 'FROM_SHELL']) {
    await call('provider.save', { name: 'mine', setting: { ...setting, keyVariable } })
    expect(await profile.providers.get('mine').offer([])).toMatchObject({ problem: undefined, models: { length: 1 } })
  }
  expect(Object.values(childEnvironment())).not.toContain('its-secret')
  expect(await call('provider.save', { name: 'mine', setting: { ...setting, keyVariable: 'PATH' } })).toContain(
    'only the key',
  )
})
