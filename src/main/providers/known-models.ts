import { effortSchema, type Effort } from '../../shared/settings-schema'
import type { ModelTraits } from './model'

/** Offered when the endpoint has no list of its own. */
export const SUGGESTED_MODELS = ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-opus-5-5', 'claude-haiku-5-5']

// Gateways add a prefix or a suffix, write the version with a dot, or put it before the line.
const CLAUDE_ID = /claude[-_ ](?:([a-z]+)[-_ ])?([4-9]|\d\d)(?:[-_.](\d{1,2}))?(?!\d)(?:[-_ ]([a-z]+))?/
const CAUTIOUS_LIMITS = { contextLimit: 200_000, outputLimit: 64_000 }

function effortsOf(version: number): Effort[] {
  if (version < 4.6) return []
  return version < 4.7 ? ['low', 'medium', 'high'] : effortSchema.options
}

/** What can be told from a model's id alone, so that no request has to wait for the list. It errs on the small side. */
export function traitsFromId(id: string): ModelTraits {
  const [, leading, major, minor, trailing] = CLAUDE_ID.exec(id.toLowerCase()) ?? []
  const line = leading ?? trailing
  if (!line) return { id, name: id, thinking: 'none', efforts: [], contextLimit: 128_000, outputLimit: 16_000 }
  const version = Number(`${major}.${minor ?? 0}`)
  return {
    id,
    name: `Claude ${line.charAt(0).toUpperCase()}${line.slice(1)} ${version}`,
    thinking: version < 4.6 ? 'budget' : 'adaptive',
    efforts: effortsOf(version),
    ...(version >= 5.5 && line === 'opus' ? { contextLimit: 1_000_000, outputLimit: 128_000 } : CAUTIOUS_LIMITS),
  }
}
