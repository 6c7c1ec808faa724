import type { AssistantBlock } from '../../providers/model'
import { textBlock, wellFormedBlock } from '../text'

const isThinking = (block: AssistantBlock | undefined): boolean =>
  block?.type === 'thinking' || block?.type === 'redacted_thinking'

/**
 * What can be sent back of a reply. The service refuses blank text, and thinking that was cut off before its signature.
 * It also refuses thinking blocks that have come to stand together, so a blank between two gives way to a mark.
 */
export function sendableOf(content: AssistantBlock[]): AssistantBlock[] {
  const kept: AssistantBlock[] = []
  let isAfterBlank = false
  for (const block of content.filter((each) => each.type !== 'thinking' || each.signature !== '' || each.opaque)) {
    const isBlank = block.type === 'text' && !block.text.trim()
    if (isAfterBlank && isThinking(block) && !block.opaque && isThinking(kept.at(-1))) kept.push(textBlock('…'))
    if (!isBlank) kept.push(wellFormedBlock(block))
    isAfterBlank = isBlank
  }
  return kept
}
