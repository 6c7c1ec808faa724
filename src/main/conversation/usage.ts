import type { ModelReply } from '../providers/model'
import { TOKEN_KINDS } from '../providers/prices'
import type { ConversationState } from './log/state'

type Usage = ConversationState['usage']

/** Each reply is priced as it comes, since the model can change midway. */
export function withReply(usage: Usage, { tokens, dollars }: Pick<ModelReply, 'tokens' | 'dollars'>): Usage {
  const next = { ...usage }
  for (const kind of TOKEN_KINDS) next[kind] += tokens[kind]
  if (dollars === undefined) return { ...next, cost: usage.cost && { ...usage.cost, isPartial: true } }
  const before = usage.cost ?? { dollars: 0, isPartial: TOKEN_KINDS.some((kind) => usage[kind] > 0) }
  return { ...next, cost: { ...before, dollars: before.dollars + dollars } }
}
