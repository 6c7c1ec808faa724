// One edit through a provider, by the built command line. Its own test runs it against the scripted servers.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { providerHandlers } from '../../src/main/hosts/handlers/provider'
import { openProfile } from '../../src/main/hosts/profile'
import { PRESETS } from '../../src/shared/provider-presets'
import { MAKERS_ADDRESSES, type ProviderSetting } from '../../src/shared/provider-settings'
import { makeScratch, writeFiles } from '../support/scratch'
import { runStet, type Environment } from '../support/stet-process'

/** The mark, the line ends and the accent have to survive. */
const BEFORE = '\ufeff# Café\r\nretries = 3\r\ntimeout = 30\r\n'
export const AFTER = BEFORE.replace('timeout = 30', 'timeout = 60')
const PROMPT = 'In service.conf, raise the timeout to 60. Change nothing else, and run no command.'

const HOSTED = [
  {
    name: 'anthropic',
    api: 'anthropic',
    baseUrl: MAKERS_ADDRESSES.anthropic,
    keyVariable: 'ANTHROPIC_API_KEY',
  } as const,
  ...PRESETS,
]

export interface LiveProvider {
  name: string
  key: string
  setting: ProviderSetting & { keyVariable: string }
}

/** Beside OPENAI_API_KEY, OPENAI_MODEL and OPENAI_BASE_URL choose another model and address, and so for each. */
export function providersWithKeys(env: Environment): LiveProvider[] {
  return HOSTED.flatMap(({ name, api, baseUrl, keyVariable }) => {
    const key = keyVariable && env[keyVariable]
    if (!keyVariable || !key) return []
    const chosen = (ending: string) => env[keyVariable.replace('API_KEY', ending)] || undefined
    return [
      { name, key, setting: { api, keyVariable, baseUrl: chosen('BASE_URL') ?? baseUrl, model: chosen('MODEL') } },
    ]
  })
}

/** The model that the window's test of a new provider would choose. */
async function likeliestModel(home: string, { name, key, setting }: LiveProvider) {
  const handlers = providerHandlers(openProfile(home), async () => undefined)
  const { model, problem } = await handlers['provider.test']({ name, key, setting })
  if (problem) throw new Error(problem)
  return model
}

/** Gives the file as the turn left it. Throws when the turn fails. */
export async function makeRealEdit(provider: LiveProvider): Promise<string> {
  const { name, key, setting } = provider
  const { root, home, remove } = makeScratch({ 'service.conf': BEFORE })
  try {
    const isBuiltIn = name === 'anthropic'
    const model = setting.model ?? (isBuiltIn ? undefined : await likeliestModel(home, provider))
    if (!isBuiltIn) writeFiles(home, { 'settings.json': JSON.stringify({ providers: { [name]: setting } }) })
    const otherKeys = Object.fromEntries(
      HOSTED.flatMap(({ keyVariable }) => (keyVariable ? [[keyVariable, undefined]] : [])),
    )
    const env = {
      ...otherKeys,
      [setting.keyVariable]: key,
      ANTHROPIC_BASE_URL: isBuiltIn ? setting.baseUrl : undefined,
    }
    const args = ['run', '--provider', name, ...(model ? ['--model', model] : []), '--mode', 'acceptEdits', PROMPT]
    const { status, stdout, stderr } = await runStet(args, { home, cwd: root, env })
    if (status !== 0) throw new Error(`stet run ended with ${status}.\n${stdout}\n${stderr}`)
    return readFileSync(join(root, 'service.conf'), 'utf8')
  } finally {
    remove()
  }
}
