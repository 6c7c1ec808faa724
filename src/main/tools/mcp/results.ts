import type { CallToolResult } from '@modelcontextprotocol/client'
import { pieceOf, type Piece } from '../../mcp/content'
import { mediaBlockOf } from '../files/media'
import { Refusal } from '../refusals'
import type { ResultBlock } from '../types'

const MOST_CHARACTERS = 75_000
const MOST_MEDIA = 10

/** What a model cannot take becomes a sentence, since the service would refuse every later request for it. */
export function blockOf(piece: Piece): ResultBlock {
  if ('text' in piece) return { type: 'text', text: piece.text }
  const leftOut = (why: string): ResultBlock => ({
    type: 'text',
    text: `[${piece.bytes.length} bytes of ${piece.claimedType} are left out. ${why}]`,
  })
  try {
    return mediaBlockOf('It', piece.bytes) ?? leftOut('Only PNG, JPEG, GIF, WebP and PDF can be shown.')
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const { reason } = error
    return leftOut(reason.kind === 'unusable-media' ? `It cannot be shown: ${reason.problem}.` : 'It is too large.')
  }
}

export function resultBlocksOf({ content, structuredContent }: CallToolResult): ResultBlock[] {
  const pieces = content.map(pieceOf)
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    pieces.push({ text: JSON.stringify(structuredContent) })

  const kept: ResultBlock[] = []
  let [characters, media] = [0, 0]
  for (const block of pieces.map(blockOf)) {
    if (block.type !== 'text') {
      if (++media <= MOST_MEDIA) kept.push(block)
      continue
    }
    if (characters < MOST_CHARACTERS)
      kept.push({ type: 'text', text: block.text.slice(0, MOST_CHARACTERS - characters) })
    characters += block.text.length
  }
  const over = [
    characters > MOST_CHARACTERS && `${characters - MOST_CHARACTERS} more characters`,
    media > MOST_MEDIA && `${media - MOST_MEDIA} more images or PDFs`,
  ].filter(Boolean)
  return over.length > 0
    ? [...kept, { type: 'text', text: `[${over.join(' and ')} are left out. Ask for less.]` }]
    : kept
}
