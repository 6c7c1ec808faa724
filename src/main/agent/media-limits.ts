// What the service takes of images and PDFs in one request. All that was sent before counts, since it is sent again.
import { imageDimensionsFromData } from 'image-dimensions'
import type { MediaBlock } from '../providers/model'

/** Of a request's 32 MB, this leaves room for a full window of text. */
const MOST_CHARACTERS = 28 * 1024 * 1024
const MOST_IMAGES = 100
const MANY_IMAGES = 20
const LONGEST_SIDE_AMONG_MANY = 2000

const sides = new WeakMap<MediaBlock, number>()

function longerSideOf(image: MediaBlock): number {
  if (!sides.has(image)) {
    const { width = 0, height = 0 } = imageDimensionsFromData(Buffer.from(image.source.data, 'base64')) ?? {}
    sides.set(image, Math.max(width, height))
  }
  return sides.get(image) ?? 0
}

/** The limit that they would pass together, in a sentence. */
export function limitPassedBy(media: MediaBlock[]): string | undefined {
  if (media.reduce((sum, { source }) => sum + source.data.length, 0) > MOST_CHARACTERS) {
    return 'One request can hold only 21 MB of images and PDFs.'
  }
  const images = media.filter(({ type }) => type === 'image')
  if (images.length > MOST_IMAGES) return `One request can hold only ${MOST_IMAGES} images.`
  if (images.length > MANY_IMAGES && images.some((image) => longerSideOf(image) > LONGEST_SIDE_AMONG_MANY)) {
    return `One request can hold only ${MANY_IMAGES} images while one has a side of over ${LONGEST_SIDE_AMONG_MANY} pixels.`
  }
  return undefined
}

/** As many of the first as one request takes. */
export function firstThatFit(media: MediaBlock[]): MediaBlock[] {
  const over = media.findIndex((_, index) => limitPassedBy(media.slice(0, index + 1)))
  return over < 0 ? media : media.slice(0, over)
}
