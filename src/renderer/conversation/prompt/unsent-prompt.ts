import { useEffect } from 'react'
import { create } from 'zustand'
import type { Prompt, PromptImage } from '../../../shared/conversation'
import { getPreference, setPreference, showError, usePreference } from '../../ui'
import { loadImages, saveImages } from './image-store'

// An unsent prompt is named by its conversation's id or, before there is one, by the project's folder.
const NO_IMAGES: PromptImage[] = []
const useImages = create<Record<string, PromptImage[]>>(() => ({}))
/** Stored preferences have this prefix. */
const preferenceOf = (name: string): string => `draft.${name}`

export function getUnsent(name: string): Prompt {
  return { text: getPreference(preferenceOf(name), ''), images: useImages.getState()[name] ?? NO_IMAGES }
}

export function setUnsent(name: string, { text, images }: Partial<Prompt>): void {
  if (text !== undefined) setPreference(preferenceOf(name), text || null)
  if (images === undefined) return
  useImages.setState({ [name]: images })
  saveImages(name, images).catch(showError)
}

export const clearUnsent = (name: string): void => setUnsent(name, { text: '', images: NO_IMAGES })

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
  const images = useImages((all) => all[name] ?? NO_IMAGES)
  useEffect(() => {
    loadImages(name).then(
      (stored) => useImages.setState((all) => ({ [name]: all[name] ?? stored ?? NO_IMAGES })),
      showError,
    )
  }, [name])
  return { text, images }
}
