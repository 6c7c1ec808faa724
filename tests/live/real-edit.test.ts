import { expect, onTestFinished, test } from 'vitest'
import { serve } from '../main/providers/helpers'
import { call, startScriptedApi } from '../support/scripted-api'
import { AFTER, makeRealEdit, providersWithKeys } from './real-edit'

const READ = { file_path: 'service.conf' }
const EDIT = { ...READ, old_string: 'timeout = 30', new_string: 'timeout = 60' }

test('the live edit goes through each provider whose key is set, and fails with the turn', async () => {
  const anthropic = await startScriptedApi()
  onTestFinished(anthropic.close)
  anthropic.reply(call('Read', READ))
  anthropic.reply(call('Edit', EDIT))
  const env: Record<string, string> = { ...anthropic.env }
  expect(providersWithKeys({ ...env, OPENAI_API_KEY: '' }).map(({ name }) => name)).toEqual(['anthropic'])

  const apis = { OPENAI: 'openai-responses', GEMINI: 'gemini', OPENROUTER: 'openai-chat' } as const
  for (const [name, api] of Object.entries(apis)) {
    const server = await serve(api, { key: `key-for-${name}` })
    Object.assign(env, { [`${name}_API_KEY`]: `key-for-${name}`, [`${name}_BASE_URL`]: server.setting.baseUrl })
    // With no model named, one is first asked to answer a greeting.
    if (name === 'GEMINI') env.GEMINI_MODEL = server.model
    else server.reply({ text: 'OK' })
    server.reply({ calls: [{ name: 'Read', input: READ }] }, { calls: [{ name: 'Edit', input: EDIT }] })
  }

  const providers = providersWithKeys(env)
  expect(await Promise.all(providers.map(makeRealEdit))).toEqual([AFTER, AFTER, AFTER, AFTER])
  await expect(makeRealEdit({ ...providers[0], key: 'wrong' })).rejects.toThrow('The API key was refused')
})
