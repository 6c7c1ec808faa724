import type { ContentBlock } from '@modelcontextprotocol/client'

/** A piece of what a server sent. `bytes` may be anything, whatever `claimedType` says. */
export type Piece = { text: string } | { bytes: Buffer; claimedType: string }

export function pieceOf(block: ContentBlock): Piece {
  switch (block.type) {
    case 'text':
      return { text: block.text }
    case 'image':
    case 'audio':
      return { bytes: Buffer.from(block.data, 'base64'), claimedType: block.mimeType }
    case 'resource_link':
      return { text: [`${block.name}: ${block.uri}`, block.description].filter(Boolean).join('\n') }
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return { text: `${resource.uri}:\n${resource.text}` }
      const { uri, blob, mimeType = uri } = resource
      const bytes = Buffer.from(blob, 'base64')
      return /^text\/|[/+](json|xml)$/.test(mimeType)
        ? { text: `${uri}:\n${bytes.toString()}` }
        : { bytes, claimedType: mimeType }
    }
  }
}
