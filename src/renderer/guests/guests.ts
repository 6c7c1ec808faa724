import { useEffect } from 'react'
import { create } from 'zustand'
import type { ConversationSummary } from '../../shared/conversation'
import type { GuestChoice, GuestInfo } from '../../shared/guest'
import { useAppState } from '../app/app-state'
import { useConversations } from '../conversation/conversations'
import { call, on } from '../core'
import { messageOf, setPreference, usePreference } from '../ui'

const useLoaded = create<{ guests?: GuestInfo[]; error?: string }>(() => ({}))
let isFollowing = false

export function reloadGuests(): void {
  call('guest.list', {}).then(
    (guests) => useLoaded.setState({ guests }, true),
    (error: unknown) => useLoaded.setState({ error: messageOf(error) }),
  )
}

function followGuests(): void {
  if (isFollowing) return
  isFollowing = true
  on('guest.changed', reloadGuests)
  on('settings.changed', reloadGuests)
  // One may have been installed in another window.
  window.addEventListener('focus', reloadGuests)
  reloadGuests()
}

/** `guests` is undefined until they have loaded. */
export function useGuests(): { guests?: GuestInfo[]; error?: string } {
  useEffect(followGuests, [])
  return useLoaded()
}

/** The agent that new conversations start with. It stays chosen, since it may be the only one that the person has. */
const PREFERRED = 'guest.preferred'

export const preferGuest = (choice: GuestChoice | null): void => setPreference(PREFERRED, choice)

export const usePreferredGuest = (): GuestChoice | null => usePreference<GuestChoice | null>(PREFERRED, null)[0]

export interface ChosenGuest extends GuestChoice {
  title: string
  /** Unset until the guests have loaded, and for one that has left the settings. */
  info?: GuestInfo
}

/** That of a conversation or, without one, of the next. Undefined for Stet's own agent. */
export function useChosenGuest(summary: ConversationSummary | undefined): ChosenGuest | undefined {
  const { guests } = useGuests()
  const preferred = usePreferredGuest()
  const isDemo = useAppState().project?.isDemo
  const chosen = summary ? summary.guest : isDemo ? undefined : preferred
  if (!chosen) return undefined
  const info = guests?.find(({ name }) => name === chosen.name)
  return { ...chosen, title: summary?.guest?.title ?? info?.title ?? chosen.name, info }
}

export const useGuestOf = (conversation: string): ChosenGuest | undefined =>
  useChosenGuest(useConversations(({ summaries }) => summaries?.get(conversation)))
