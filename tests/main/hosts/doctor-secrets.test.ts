import { expect, test } from 'vitest'
import { hiderOfSecrets } from '../../../src/main/hosts/doctor/secrets'
import { openProfile } from '../../../src/main/hosts/profile'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'

test('every secret that Stet knows is taken out of a text, and the rest stays', async () => {
  const { home } = scratch()
  const baseUrl = 'http://127.0.0.1:1/secret-in-the-path/v1'
  const setting = { api: 'openai-chat', baseUrl, headers: { 'x-pass': 'Bearer secret-header' } } as const
  writeFiles(home, { 'settings.json': JSON.stringify({ providers: { one: setting } }) })
  const variables = { DEPLOY_TOKEN: 'secret-variable', COLOUR: 'ultramarine' }
  const profile = openProfile(home, {
    credentials: async () => ({ key: 'secret-key', headers: 'X-Team: secret-line', variables }),
  })
  await profile.providerKeys.of('one', setting).save('secret-entered')

  const hide = await hiderOfSecrets(profile)
  const secrets = ['key', 'line', 'header', 'entered', 'variable', 'in-the-path'].map((name) => `secret-${name}`)
  expect(secrets.map(hide)).toEqual(secrets.map(() => '[hidden]'))
  expect(hide('ultramarine at http://me:pass@127.0.0.1:1/v1')).toBe('ultramarine at http://[hidden]@127.0.0.1:1/v1')
})
