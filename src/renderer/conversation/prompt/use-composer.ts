import { useRef, useState } from 'react'
import type { ConversationSummary, Prompt } from '../../../shared/conversation'
import { askToNotify } from '../../app/attention'
import { call } from '../../core'
import { useSettingsView } from '../../settings/settings-store'
import { messageOf, showError, usePreference } from '../../ui'
import { rememberSummary, selectConversation } from '../conversations'
import { revealEnd } from '../reveal'
import { appendToDraft, clearDraft, getDraft, setDraft } from './draft'

export type Choices = Pick<ConversationSummary, 'mode' | 'model' | 'effort'>

export interface Composer {
  draftName: string
  /** Undefined until the settings have loaded. */
  choices: Choices | undefined
  choose: (changes: Partial<Choices>) => void
  /** Why the last prompt was not taken. It is still in the draft. */
  error: string | undefined
  send: () => void
  sendText: (text: string) => void
}

/** Takes what was sent out of the draft, and leaves whatever was added meanwhile. */
function removeFromDraft(name: string, sent: Prompt): void {
  const { text, images } = getDraft(name)
  setDraft(name, {
    text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
    images: images.filter((image) => !sent.images.includes(image)),
  })
}

/** Sends the draft of the open conversation. Without a `summary` it creates the conversation first. */
export function useComposer(root: string, summary: ConversationSummary | undefined): Composer {
  const draftName = summary?.id ?? root
  const defaults = useSettingsView()?.effective
  const [firstChoices, setFirstChoices] = usePreference<Partial<Choices>>(`choices.${root}`, {})
  const [failure, setFailure] = useState<{ draftName: string; message: string }>()
  const sending = useRef(Promise.resolve())

  async function create(): Promise<string> {
    const conversation = await call('conversation.create', {})
    const { id } = conversation
    rememberSummary(conversation)
    await call('conversation.configure', { id, ...firstChoices })
    setFirstChoices(null)
    setDraft(id, getDraft(root))
    clearDraft(root)
    selectConversation(id)
    return id
  }

  /** The draft stays until the core has stored the prompt, so no failure can lose it. */
  async function deliver(): Promise<void> {
    let name = draftName
    const prompt = getDraft(name)
    if (!prompt.text.trim() && prompt.images.length === 0) return
    try {
      name = summary?.id ?? (await create())
      revealEnd()
      await call('conversation.send', { id: name, prompt })
      removeFromDraft(name, prompt)
      setFailure(undefined)
    } catch (error) {
      setFailure({ draftName: name, message: messageOf(error) })
    }
  }

  function send(): void {
    askToNotify()
    // One after the other, so that a second Enter finds the draft empty and does not send it twice.
    sending.current = sending.current.then(deliver)
  }

  return {
    draftName,
    choices:
      summary ??
      (defaults && { mode: defaults.mode, model: defaults.model, effort: defaults.effort ?? null, ...firstChoices }),
    choose(changes) {
      if (summary) call('conversation.configure', { id: summary.id, ...changes }).catch(showError)
      else setFirstChoices({ ...firstChoices, ...changes })
    },
    error: failure?.draftName === draftName ? failure.message : undefined,
    send,
    sendText(text) {
      appendToDraft(draftName, { text })
      send()
    },
  }
}
