import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../../../support/scratch'
import { startScriptedProvider } from '../../../support/providers/scripted-provider'
import { serve } from '../../providers/helpers'
import { setUp } from './harness'

const NO_WINDOW = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined, ELECTRON_OVERRIDE_DIST_PATH: import.meta.dirname }

test('stet doctor says what works, where each key is, and spends no token', async () => {
  const { stet, api, home } = await setUp(undefined, NO_WINDOW)
  const server = await serve('gemini', { key: 'key-for-gemini' })
  writeFiles(home, {
    'settings.json': JSON.stringify({ providers: { gemini: { ...server.setting, keyVariable: 'G' } } }),
  })

  const { status, stdout } = await stet(['doctor'], { G: 'key-for-gemini' })
  expect(stdout).toMatch(/^! Window .*\n +.*stet serve/m)
  for (const name of ['Commands', 'Terminal', 'Git']) expect(stdout).toMatch(new RegExp(`^✓ ${name} `, 'm'))
  expect(stdout).toMatch(new RegExp(`^✓ Anthropic +${api.url} lists \\d+ models\\. Its key comes from ANTHROPIC_`, 'm'))
  expect(stdout).toMatch(/^✓ Gemini .* lists 1 model\. Its key comes from G\.$/m)
  expect([status, api.requests, server.requests]).toEqual([0, [], []])
})

test('each thing that is wrong has its cure, and no secret is printed', async () => {
  const { stet, home } = await setUp(undefined, { ...NO_WINDOW, STET_SANDBOX: 'none' })
  const [strict, talkative] = [await serve('openai-chat', { key: 'another' }), await serve('openai-chat')]
  const gone = await startScriptedProvider('openai-chat')
  await gone.close()
  talkative.pages['/v1/models'] = () => ({ data: 'Bearer header-secret is no list' })
  const providers = {
    strict: { ...strict.setting, keyVariable: 'STRICT' },
    talkative: { ...talkative.setting, headers: { 'x-pass': 'Bearer header-secret' } },
    keyless: { ...strict.setting, keyVariable: 'NOT_SET' },
    gone: { ...gone.setting, baseUrl: `${gone.setting.baseUrl}/a-secret-in-the-address` },
  }
  const languageServers = [{ name: 'mine', command: ['no-such-server'], languages: { '.x': 'x' } }]
  writeFiles(home, {
    'settings.json': JSON.stringify({ providers, languageServers, shell: 'no-such-shell' }),
    'api-key.encrypted': 'v11…',
  })

  const { status, stdout } = await stet(['doctor', '--json'], { STRICT: 'wrong-secret', ANTHROPIC_API_KEY: undefined })
  const { findings, log } = JSON.parse(stdout)
  const said = Object.fromEntries(findings.map((each) => [each.name, `${each.status}: ${each.detail} ${each.cure}`]))
  expect(said).toMatchObject({
    Sandbox: expect.stringMatching(/^limited: .*not contained.*without STET_SANDBOX/),
    Terminal: expect.stringMatching(/^broken: .*no-such-shell.*setting "shell"/),
    mine: expect.stringMatching(/^limited: no-such-server was not found.*\.x files.*languageServers/),
    Anthropic: expect.stringMatching(/^limited: .*only the desktop app.*ANTHROPIC_API_KEY/),
    strict: expect.stringMatching(/^broken: .*does not let Stet in.*set STRICT/),
    keyless: expect.stringMatching(/^broken: It has no key.*set NOT_SET/),
    gone: expect.stringMatching(/^broken: Could not reach/),
  })
  expect(stdout).not.toMatch(/-secret/)
  expect([status, log]).toEqual([1, join(home, 'stet.log')])
})

test.skipIf(process.platform === 'win32')(
  'it runs in the home folder, with broken settings and an empty PATH',
  async () => {
    const { stet, home, base } = await setUp(undefined, { ...NO_WINDOW, ANTHROPIC_API_KEY: undefined })
    writeFiles(base, { 'project/.data/settings.json': '{ "theme": 1 }' })
    const { status, stdout } = await stet(['doctor'], { PATH: home, STET_HOME: join(base, 'project/.data') })
    for (const line of [/^✗ Settings .*"theme"/m, /^✗ Commands .*bash/m, /^! Git .*\n +Install git/m, /^! Models /m])
      expect(stdout).toMatch(line)
    expect(stdout).toMatch(/^! pyright .*\n +Run: npm install -g pyright/m)
    expect(status).toBe(1)
  },
)
