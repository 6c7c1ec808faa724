import type { PromptImage } from '../../../shared/conversation'

export const IMAGE_TYPES: PromptImage['mediaType'][] = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']
export const MOST_IMAGES = 20
/** What makes 5 MB of Base64, the API's limit. */
const MOST_BYTES = 3.75 * 1024 * 1024

export const urlOf = ({ mediaType, data }: PromptImage): string => `data:${mediaType};base64,${data}`

export async function readImage(file: File): Promise<PromptImage> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type)
  if (!mediaType) {
    throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image. To attach a file of the project, type @.`)
  }
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large: an image can be 3.75 MB at most.`)

  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result as string)
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`))
    reader.readAsDataURL(file)
  })
  return { mediaType, data: url.slice(url.indexOf(',') + 1) }
}
