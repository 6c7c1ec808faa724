// An unsent prompt is named by its conversation's id or, before there is one, by the project's folder.
import type { Prompt } from '../../../shared/conversation'
import { getPreference, setPreference, shareBetweenWindows, usePreference } from '../../ui'
import { getUnsentImages, setUnsentImages, useUnsentImages } from './unsent-images'

/** Stored preferences have this prefix. */
const preferenceOf = (name: string): string => `draft.${name}`
shareBetweenWindows(preferenceOf(''))

export function getUnsent(name: string): Prompt {
  return { text: getPreference(preferenceOf(name), ''), images: getUnsentImages(name) }
}

export function setUnsent(name: string, { text, images }: Partial<Prompt>): void {
  if (text !== undefined) setPreference(preferenceOf(name), text || null)
  if (images && images.length + getUnsentImages(name).length > 0) setUnsentImages(name, images)
}

export const clearUnsent = (name: string): void => setUnsent(name, { text: '', images: [] })

/** Adds a paragraph and images, and keeps what the person had typed. */
export function appendToUnsent(name: string, { text = '', images = [] }: Partial<Prompt>): void {
  const unsent = getUnsent(name)
  setUnsent(name, {
    text: [text ? unsent.text.trimEnd() : unsent.text, text].filter(Boolean).join('\n\n'),
    images: [...unsent.images, ...images],
  })
}

export function useUnsent(name: string): Prompt {
  const [text] = usePreference(preferenceOf(name), '')
  return { text, images: useUnsentImages(name) }
}
