import { useEffect, useState } from 'react'
import type { Item } from '../../../shared/conversation'
import { call, on } from '../../core'
import { messageOf } from '../../ui'
import { applyEvents, type ItemEvent } from './items'

/** A fast stream is drawn this often, and not once for every word. */
const BATCH_MS = 40

/** The items of a conversation, kept live. */
export function useItems(id: string): { items?: Item[]; error?: string; reload: () => void } {
  const [state, setState] = useState<{ items?: Item[]; error?: string }>({})
  const [reloads, setReloads] = useState(0)

  useEffect(() => {
    let items: Item[] | undefined
    let events: ItemEvent[] = []
    let timer: number | undefined
    let isCurrent = true

    function show(): void {
      timer = undefined
      items = applyEvents(items ?? [], events)
      events = []
      if (isCurrent) setState({ items })
    }

    function receive(event: ItemEvent): void {
      // What arrives before the snapshot is already in it.
      if (event.id !== id || !items) return
      events.push(event)
      timer ??= window.setTimeout(show, BATCH_MS)
    }

    const stops = [
      on('conversation.item', receive),
      on('conversation.delta', receive),
      on('conversation.removed', receive),
    ]
    call('conversation.open', { id }).then(
      (opened) => {
        items = opened.items
        show()
      },
      (error: unknown) => isCurrent && setState({ error: messageOf(error) }),
    )
    return () => {
      isCurrent = false
      stops.forEach((stop) => stop())
    }
  }, [id, reloads])

  return { ...state, reload: () => setReloads(reloads + 1) }
}
