import { useRef, useState } from 'react'
import type { ConversationSummary, Prompt } from '../../../shared/conversation'
import { defaultModelOf } from '../../../shared/default-model'
import { BUILT_IN_PROVIDER, providerNames } from '../../../shared/provider-settings'
import type { Settings } from '../../../shared/settings-schema'
import { askToNotify } from '../../app/attention'
import { call } from '../../core'
import { useChosenGuest } from '../../guests/guests'
import { useSettingsView } from '../../settings/settings-store'
import { getPreference, messageOf, showError, useCoreEvent, usePreference } from '../../ui'
import { selectConversation } from '../conversations'
import { revealEnd } from '../reveal'
import { modeNamed } from './review-modes'
import { appendToUnsent, clearUnsent, getUnsent, setUnsent } from './unsent-prompt'

export type Choices = Pick<ConversationSummary, 'mode' | 'isPlanning' | 'provider' | 'model' | 'effort'>

export interface Composer {
  unsentName: string
  /** Undefined until the settings have loaded. */
  choices: Choices | undefined
  choose: (changes: Partial<Choices>) => void
  /** Why the last prompt was not taken. It is still in the box. */
  error: string | undefined
  send: () => void
  sendText: (text: string) => void
}

/** Takes what was sent out of the box, and leaves whatever was added meanwhile. */
function removeFromUnsent(name: string, sent: Prompt): void {
  const { text, images } = getUnsent(name)
  setUnsent(name, {
    text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
    images: images.filter((image) => !sent.images.some(({ data }) => data === image.data)),
  })
}

function defaultChoices(settings: Settings): Choices {
  const { mode, provider = BUILT_IN_PROVIDER, effort = null } = settings
  return { mode, isPlanning: false, provider, model: defaultModelOf(settings, provider), effort }
}

/** A choice that was stored with no provider is from before there were several. One that is gone is forgotten. */
function stillOffered(
  { provider, model, ...rest }: Partial<Choices>,
  settings: Settings | undefined,
): Partial<Choices> {
  const name = provider ?? BUILT_IN_PROVIDER
  return model && settings && providerNames(settings).includes(name) ? { ...rest, provider: name, model } : rest
}

async function expandCommand(prompt: Prompt): Promise<Prompt> {
  const expanded = prompt.text.startsWith('/') ? await call('slash.expand', { text: prompt.text }) : null
  return expanded ? { text: expanded.text, images: [...expanded.images, ...prompt.images] } : prompt
}

const withPresentNames = (choices: Partial<Choices>): Partial<Choices> =>
  choices.mode ? { ...choices, mode: modeNamed(choices.mode) } : choices

/** Sends the unsent prompt of the open conversation. Without a `summary` it creates the conversation first. */
export function useComposer(root: string, summary: ConversationSummary | undefined): Composer {
  const unsentName = summary?.id ?? root
  const defaults = useSettingsView()?.effective
  const choicesName = `choices.${root}`
  const [storedChoices, setFirstChoices] = usePreference<Partial<Choices>>(choicesName, {})
  const firstChoices = stillOffered(withPresentNames(storedChoices), defaults)
  const [failure, setFailure] = useState<{ unsentName: string; message: string }>()
  // It may have been refused for settings that have now been mended.
  useCoreEvent('settings.changed', ({ view }) => !view.user.problem && !view.project?.problem && setFailure(undefined))
  const guest = useChosenGuest(undefined)
  const sending = useRef(Promise.resolve())

  async function start(prompt: Prompt, typed: Prompt): Promise<void> {
    const conversation = await call('conversation.start', {
      prompt,
      // Read afresh, since one click can both choose and send.
      ...stillOffered(withPresentNames(getPreference(choicesName, {})), defaults),
      guest: guest && { name: guest.name, choices: guest.choices },
    })
    setFirstChoices(null)
    removeFromUnsent(root, typed)
    setUnsent(conversation.id, getUnsent(root))
    clearUnsent(root)
    selectConversation(conversation.id)
  }

  /** The text stays until the core has stored the prompt, so no failure can lose it. */
  async function deliver(): Promise<void> {
    const typed = getUnsent(unsentName)
    if (!typed.text.trim() && typed.images.length === 0) return
    try {
      const prompt = await expandCommand(typed)
      revealEnd()
      if (summary)
        await call('conversation.send', { id: summary.id, prompt }).then(() => removeFromUnsent(summary.id, typed))
      else await start(prompt, typed)
      setFailure(undefined)
    } catch (error) {
      setFailure({ unsentName, message: messageOf(error) })
    }
  }

  function send(): void {
    askToNotify()
    // One after the other, so that a second Enter finds the box empty and does not send it twice.
    sending.current = sending.current.then(deliver)
  }

  return {
    unsentName,
    choices: summary ?? (defaults && { ...defaultChoices(defaults), ...firstChoices }),
    choose(changes) {
      if (summary) call('conversation.configure', { id: summary.id, ...changes }).catch(showError)
      else setFirstChoices({ ...firstChoices, ...changes })
    },
    error: failure?.unsentName === unsentName ? failure.message : undefined,
    send,
    sendText(text) {
      appendToUnsent(unsentName, { text })
      send()
    },
  }
}
