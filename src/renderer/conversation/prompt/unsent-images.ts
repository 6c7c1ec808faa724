// The core keeps them, so they outlast the window and show in every one.
import { useEffect } from 'react'
import type { PromptImage } from '../../../shared/conversation'
import { call } from '../../core'
import { createProjectStore } from '../../shown-project'
import { showError, useCoreEvent } from '../../ui'

const NO_IMAGES: PromptImage[] = []
const useImages = createProjectStore<Record<string, PromptImage[]>>(() => ({}))
let savesUnderWay = 0

export const getUnsentImages = (name: string): PromptImage[] => useImages.getState()[name] ?? NO_IMAGES

export function setUnsentImages(name: string, images: PromptImage[]): void {
  useImages.setState({ [name]: images })
  savesUnderWay++
  void call('conversation.setUnsentImages', { name, images })
    .catch(showError)
    .finally(() => savesUnderWay--)
}

async function load(name: string): Promise<void> {
  const before = useImages.getState()[name]
  const stored = await call('conversation.unsentImages', { name })
  if (useImages.getState()[name] === before) useImages.setState({ [name]: stored })
}

export function useUnsentImages(name: string): PromptImage[] {
  useEffect(() => void load(name).catch(showError), [name])
  useCoreEvent('conversation.unsentImagesChanged', (event) => {
    if (event.name === name && savesUnderWay === 0) load(name).catch(showError)
  })
  return useImages((all) => all[name] ?? NO_IMAGES)
}
