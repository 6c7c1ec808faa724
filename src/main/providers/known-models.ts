import { effortSchema, type Effort } from '../../shared/settings-schema'
import type { ProviderApi } from '../../shared/provider-settings'
import type { ModelTraits } from './model'

/** Offered when the endpoint has no list of its own. */
export const SUGGESTED_MODELS = ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-opus-5-5', 'claude-haiku-5-5']

// Gateways add a prefix or a suffix, write the version with a dot, or put it before the line.
const CLAUDE_ID = /claude[-_ ](?:([a-z]+)[-_ ])?([4-9]|\d\d)(?:[-_.](\d{1,2}))?(?!\d)(?:[-_ ]([a-z]+))?/
const CAUTIOUS_LIMITS = { contextLimit: 200_000, outputLimit: 64_000 }
const UNKNOWN: Omit<ModelTraits, 'id' | 'name'> = {
  thinking: 'none',
  efforts: [],
  contextLimit: 128_000,
  isContextAssumed: true,
  outputLimit: 16_000,
}
export const USUAL_EFFORTS: Effort[] = ['low', 'medium', 'high']

function effortsOf(version: number): Effort[] {
  if (version < 4.6) return []
  return version < 4.7 ? USUAL_EFFORTS : effortSchema.options
}

/** What can be told from a model's id alone, so that no request has to wait for the list. It errs on the small side. */
export function traitsFromId(id: string): ModelTraits {
  const [, leading, major, minor, trailing] = CLAUDE_ID.exec(id.toLowerCase()) ?? []
  const line = leading ?? trailing
  if (!line) return { id, name: id, ...UNKNOWN }
  const version = Number(`${major}.${minor ?? 0}`)
  return {
    id,
    name: `Claude ${line.charAt(0).toUpperCase()}${line.slice(1)} ${version}`,
    thinking: version < 4.6 ? 'budget' : 'adaptive',
    efforts: effortsOf(version),
    ...(version >= 5.5 && line === 'opus' ? { contextLimit: 1_000_000, outputLimit: 128_000 } : CAUTIOUS_LIMITS),
  }
}

export const withContext = (traits: ModelTraits, contextLimit: number | undefined): ModelTraits =>
  contextLimit ? { ...traits, contextLimit, isContextAssumed: false } : traits

function openAiTraits(id: string): Partial<ModelTraits> {
  const [, version, isChat] = /^(?:openai\/)?gpt-(\d+(?:\.\d+)?)(.*chat)?/.exec(id) ?? []
  if (/^(openai\/)?o\d/.test(id))
    return { thinking: 'adaptive', efforts: USUAL_EFFORTS, contextLimit: 200_000, takesPdfs: true }
  if (id.includes('gpt-oss')) return { thinking: 'adaptive', efforts: USUAL_EFFORTS }
  if (!version) return {}
  if (Number(version) < 5 || isChat) return { thinking: 'none', takesPdfs: true }
  const efforts = Number(version) < 5.6 ? USUAL_EFFORTS : effortSchema.options
  return { thinking: 'adaptive', efforts, contextLimit: 272_000, takesPdfs: true }
}

function geminiTraits(id: string): Partial<ModelTraits> {
  if (!id.startsWith('gemini-') || /^gemini-(1|2\.0)/.test(id)) return {}
  // Low and high are the levels that every model since Gemini 3 takes.
  return { thinking: 'adaptive', efforts: id.startsWith('gemini-2') ? [] : ['low', 'high'] }
}

/** Like `traitsFromId`, for a model that is reached over `api`. */
export function guessTraits(api: ProviderApi, id: string): ModelTraits {
  if (api === 'anthropic') return traitsFromId(id)
  const { name, contextLimit } = traitsFromId(id)
  const unknown = { id, name, ...UNKNOWN, contextLimit }
  if (api === 'gemini') return { ...unknown, ...geminiTraits(id) }
  // Reasoning is kept only where it is asked for, so a model of an unknown name is asked too.
  return { ...unknown, ...(api === 'openai-responses' && { thinking: 'adaptive' }), ...openAiTraits(id) }
}
