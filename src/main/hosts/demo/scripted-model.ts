import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AssistantBlock, Message, ModelTraits } from '../../providers/model'
import { infoOf, type Provider } from '../../providers/provider'
import { readOptional } from '../../support/read-optional'
import { nextLine, type Situation } from './script'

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

type Step = Situation['results'][number]['step']

const callIdOf = (step: Step): string => `${step}_${randomUUID()}`
const stepOf = (callId: string): Step => callId.split('_')[0] as Step

function situationOf(root: string, messages: Message[]): Situation {
  const heard = messages.flatMap((message) => (message.role === 'user' ? [message.content] : []))
  const blocks = heard.flat()
  return {
    config: readOptional(join(root, 'config.py'))?.toString().replaceAll('\r\n', '\n'),
    // Stet's own notes to the model come in tags.
    said: blocks.flatMap((block) => (block.type === 'text' && !block.text.startsWith('<') ? [block.text] : [])),
    results: blocks
      .filter((block) => block.type === 'tool_result')
      .map(({ tool_use_id: id, is_error, content }) => ({
        step: stepOf(id),
        failed: is_error === true,
        text: JSON.stringify(content),
      })),
    isResult: heard.at(-1)?.some((block) => block.type === 'tool_result') ?? false,
  }
}

/** Plays the demo's script in place of a model. */
export function createScriptedProvider(root: string): Provider {
  return {
    traitsOf: () => DEMO_MODEL,
    prepare: () => Promise.resolve(DEMO_MODEL.id),
    offer: () => Promise.resolve({ models: [infoOf(DEMO_MODEL)] }),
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
