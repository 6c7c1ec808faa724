import { imageDimensionsFromData } from 'image-dimensions'
import { isBinary } from '../../text/encoding'
import { Refusal } from '../refusals'
import type { ResultBlock } from '../types'

type ImageType = Extract<ResultBlock, { type: 'image' }>['mediaType']

const IMAGE_SIGNATURES: readonly [ImageType, RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
]

// What the model's API takes, less a quarter for base64. A block that it refuses costs the conversation a summary.
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024
const MAX_PDF_BYTES = 20 * 1024 * 1024
const MAX_IMAGE_SIDE = 8000

function checkSize(name: string, { length: size }: Buffer, limit: number): void {
  if (size > limit) throw new Refusal(name, { kind: 'too-large', size, limit })
}

function imageProblem(mediaType: ImageType, bytes: Buffer): string | undefined {
  const size = imageDimensionsFromData(bytes)
  if (!size || (mediaType === 'image/png' && !bytes.includes('IEND'))) return 'it is cut short'
  return Math.max(size.width, size.height) > MAX_IMAGE_SIDE
    ? `a side of it is over ${MAX_IMAGE_SIDE} pixels`
    : undefined
}

/** Undefined for what is no image. `problem` says why the model cannot take it. */
export function inspectImage(bytes: Buffer): { mediaType: ImageType; problem?: string } | undefined {
  const head = bytes.toString('hex', 0, 12)
  const [mediaType] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(head)) ?? []
  return mediaType && isBinary(bytes) ? { mediaType, problem: imageProblem(mediaType, bytes) } : undefined
}

/** An image or a PDF as the model takes it. Its content decides, since names often lie. */
export function mediaBlockOf(name: string, bytes: Buffer): ResultBlock | undefined {
  if (bytes.toString('latin1', 0, 5) === '%PDF-' && (/\.pdf$/i.test(name) || isBinary(bytes))) {
    checkSize(name, bytes, MAX_PDF_BYTES)
    if (bytes.includes('/Encrypt ')) throw new Refusal(name, { kind: 'unusable-media', problem: 'it is encrypted' })
    return { type: 'pdf', data: bytes.toString('base64') }
  }
  const image = inspectImage(bytes)
  if (!image) return undefined
  checkSize(name, bytes, MAX_IMAGE_BYTES)
  const { mediaType, problem } = image
  if (problem !== undefined) throw new Refusal(name, { kind: 'unusable-media', problem })
  return { type: 'image', mediaType, data: bytes.toString('base64') }
}
