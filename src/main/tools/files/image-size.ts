import type { PromptImage } from '../../../shared/conversation'

type Size = [width: number, height: number]

const JPEG_FILL = 0xff
/** C0 to CF start a frame, but for three that hold tables. */
const isFrameStart = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)

function jpegSize(bytes: Buffer): Size {
  for (let at = 2; ;) {
    at = bytes.indexOf(JPEG_FILL, at)
    const marker = bytes.readUInt8(at === -1 ? bytes.length : at + 1)
    if (isFrameStart(marker)) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)]
    at += marker === JPEG_FILL ? 1 : 2 + bytes.readUInt16BE(at + 2)
  }
}

function webpSize(bytes: Buffer): Size {
  const form = bytes.toString('latin1', 12, 16)
  if (form === 'VP8X') return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1]
  if (form !== 'VP8L') return [bytes.readUInt16LE(26) & 0x3fff, bytes.readUInt16LE(28) & 0x3fff]
  const bits = bytes.readUInt32LE(21)
  return [(bits & 0x3fff) + 1, ((bits >>> 14) & 0x3fff) + 1]
}

const SIZE_READERS: Record<PromptImage['mediaType'], (bytes: Buffer) => Size | undefined> = {
  'image/png': (bytes) => (bytes.includes('IEND') ? [bytes.readUInt32BE(16), bytes.readUInt32BE(20)] : undefined),
  'image/gif': (bytes) => [bytes.readUInt16LE(6), bytes.readUInt16LE(8)],
  'image/jpeg': jpegSize,
  'image/webp': webpSize,
}

/** In pixels, as the header gives it. Undefined for an image that is cut short. */
export function imageSizeOf(mediaType: PromptImage['mediaType'], bytes: Buffer): Size | undefined {
  try {
    return SIZE_READERS[mediaType](bytes)
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}
