import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { adoptLoginEnvironment } from '../../../src/main/hosts/desktop/login-environment'
import { openProfile } from '../../../src/main/hosts/profile'
import { serversInForce } from '../../../src/main/mcp/servers-in-force'
import { failOnReport, scratch } from '../../support/fixtures'

const PROFILE = `export PATH="/from/profile:$PATH" HTTPS_PROXY=http://proxy.test:8080 ANTHROPIC_AUTH_TOKEN=token LOCAL_KEY=local`

function startWith(TERM: string | undefined) {
  const { root } = scratch({ '.profile': PROFILE, '.zprofile': PROFILE })
  const unset = { ZDOTDIR: undefined, HTTPS_PROXY: undefined, ANTHROPIC_API_KEY: undefined }
  for (const [name, value] of Object.entries({
    ...unset,
    TERM,
    HOME: root,
    PATH: `${process.env.PATH}:/from/launcher`,
  })) {
    vi.stubEnv(name, value)
  }
  onTestFinished(() => void vi.unstubAllEnvs())
  return adoptLoginEnvironment({}, failOnReport)
}

const paths = () => process.env.PATH!.split(':')

describe.skipIf(process.platform === 'win32')('the desktop app', () => {
  test("started from a dock has the login shell's PATH, proxy and credentials, and passes no credential on", async () => {
    await expect.poll(startWith(undefined)).toMatchObject({ token: 'token', variables: { LOCAL_KEY: 'local' } })
    expect(paths()).toEqual(expect.arrayContaining(['/from/profile', '/from/launcher']))
    expect(process.env.HTTPS_PROXY).toBe('http://proxy.test:8080')
    expect(Object.values(process.env)).not.toContain('token')
    expect(process.env.LOCAL_KEY).toBeUndefined()
  })

  test("started from a dock fills in an MCP server's variables from the login shell, but for a model's key", async () => {
    const { environment } = openProfile(scratch().home, { credentials: startWith(undefined) })
    const mcpServers = { one: { command: 'x', args: ['${LOCAL_KEY}', '${ANTHROPIC_AUTH_TOKEN}'] } }
    await expect
      .poll(async () => serversInForce({ mcpServers }, await environment()))
      .toMatchObject([{ args: ['local', '${ANTHROPIC_AUTH_TOKEN}'] }])
  })

  test('started from a shell gains only the PATH, after its own', async () => {
    const credentials = startWith('xterm')
    await expect.poll(paths).toContain('/from/profile')
    expect(paths().indexOf('/from/launcher')).toBeLessThan(paths().indexOf('/from/profile'))
    expect([await credentials(), process.env.HTTPS_PROXY]).toEqual([{}, undefined])
  })
})
