import { useEffect } from 'react'
import { create } from 'zustand'
import type { Prompt, PromptImage } from '../../../shared/conversation'
import { getPreference, setPreference, showError, usePreference } from '../../ui'
import { loadImages, saveImages } from './image-store'

// A draft is named by its conversation's id or, before there is one, by the project's folder.
const NO_IMAGES: PromptImage[] = []
const useImages = create<Record<string, PromptImage[]>>(() => ({}))

export function getDraft(name: string): Prompt {
  return { text: getPreference(`draft.${name}`, ''), images: useImages.getState()[name] ?? NO_IMAGES }
}

export function setDraft(name: string, { text, images }: Partial<Prompt>): void {
  if (text !== undefined) setPreference(`draft.${name}`, text || null)
  if (images === undefined) return
  useImages.setState({ [name]: images })
  saveImages(name, images).catch(showError)
}

export const clearDraft = (name: string): void => setDraft(name, { text: '', images: NO_IMAGES })

/** Adds a paragraph and images, and keeps what the person had typed. */
export function appendToDraft(name: string, { text = '', images = [] }: Partial<Prompt>): void {
  const draft = getDraft(name)
  setDraft(name, {
    text: [text ? draft.text.trimEnd() : draft.text, text].filter(Boolean).join('\n\n'),
    images: [...draft.images, ...images],
  })
}

export function useDraft(name: string): Prompt {
  const [text] = usePreference(`draft.${name}`, '')
  const images = useImages((all) => all[name] ?? NO_IMAGES)
  useEffect(() => {
    loadImages(name).then(
      (stored) => useImages.setState((all) => ({ [name]: all[name] ?? stored ?? NO_IMAGES })),
      showError,
    )
  }, [name])
  return { text, images }
}
