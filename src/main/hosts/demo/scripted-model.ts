import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AssistantBlock, Message, Model, ModelTraits } from '../../providers/model'
import { readOptional } from '../../support/read-optional'
import { nextLine, type Situation, type Step } from './script'

const MS_PER_WORD = 18
const NO_TOKENS = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 }

export const DEMO_MODEL: ModelTraits = {
  id: 'scripted-demo',
  name: 'Scripted demo',
  thinking: 'none',
  efforts: [],
  contextLimit: 200_000,
  outputLimit: 8000,
}

const callIdOf = (step: Step): string => `${step}_${randomUUID()}`
const stepOf = (callId: string): Step => callId.split('_')[0] as Step

function situationOf(root: string, messages: Message[]): Situation {
  const replies = messages.flatMap((message) => (message.role === 'assistant' ? message.content : []))
  const last = messages.at(-1)
  const heard = last?.role === 'user' ? last.content : []
  const result = heard.find((block) => block.type === 'tool_result')
  return {
    config: readOptional(join(root, 'config.py'))?.toString().replaceAll('\r\n', '\n'),
    taken: replies.flatMap((block) => (block.type === 'tool_use' ? [stepOf(block.id)] : [])),
    finished: result && { step: stepOf(result.tool_use_id), failed: result.is_error === true },
  }
}

/** Plays the demo's script in place of a model. */
export function createScriptedModel(root: string): Model {
  return {
    list: () => Promise.resolve([DEMO_MODEL]),
    async reply({ messages, wantsSummary }, { signal, onProgress }) {
      const { text, call } = wantsSummary
        ? { text: 'The person is trying the scripted demo.', call: undefined }
        : nextLine(situationOf(root, messages))
      for (const word of text.split(/(?<= )/)) {
        await sleep(MS_PER_WORD, undefined, { signal })
        onProgress({ kind: 'text', block: 0, text: word })
      }
      const content: AssistantBlock[] = [{ type: 'text', text }]
      if (call) content.push({ type: 'tool_use', id: callIdOf(call.step), name: call.name, input: call.input })
      return { content, stopReason: call ? 'tool_use' : 'end_turn', tokens: NO_TOKENS }
    },
  }
}
