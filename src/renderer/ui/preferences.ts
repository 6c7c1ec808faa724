import { useCallback, useState } from 'react'
import { create } from 'zustand'
import type { CommandInput } from '../../shared/contract'
import { call, on } from '../core'
import { showError } from './toasts'

type Json = CommandInput<'app.setPreference'>['value']

const SAVE_DELAY_MS = 300
const STASH = 'unsaved-preferences'

const usePreferences = create<Record<string, unknown>>(() => ({}))
/** What the core has not confirmed yet. */
const unsaved = new Map<string, unknown>()
let timer: number | undefined
let isFailing = false

async function save(): Promise<void> {
  timer = undefined
  try {
    await Promise.all(
      [...unsaved].map(async ([name, value]) => {
        await call('app.setPreference', { name, value: value as Json })
        if (unsaved.get(name) === value) unsaved.delete(name)
      }),
    )
    isFailing = false
  } catch (error) {
    // Said once, and not at every key that is typed.
    if (!isFailing) showError(error)
    isFailing = true
  }
}

/** Runs before the first render, so that nothing is drawn with a default and then moved. */
export async function loadPreferences(): Promise<void> {
  usePreferences.setState(await call('app.preferences', {}))

  // The stash carries the last keystrokes across a reload, also those typed while the core was out of reach.
  const stashed = JSON.parse(sessionStorage.getItem(STASH) ?? '[]') as [string, unknown][]
  sessionStorage.removeItem(STASH)
  for (const [name, value] of stashed) setPreference(name, value)
  window.addEventListener('pagehide', () => {
    void save()
    sessionStorage.setItem(STASH, JSON.stringify([...unsaved]))
  })
}

/** Preferences whose names start so follow what another window sets, unless this one has set them since. */
export function shareBetweenWindows(prefix: string): void {
  on('app.preferenceChanged', ({ name, value }) => {
    if (name.startsWith(prefix) && !unsaved.has(name)) usePreferences.setState({ [name]: value })
  })
}

export function getPreference<Value>(name: string, fallback: Value): Value {
  return (usePreferences.getState()[name] as Value | undefined) ?? fallback
}

/** The value is plain JSON. Null forgets it. */
export function setPreference(name: string, value: unknown): void {
  if (getPreference<unknown>(name, null) === value) return
  usePreferences.setState({ [name]: value })
  unsaved.set(name, value)
  timer ??= window.setTimeout(() => void save(), SAVE_DELAY_MS)
}

/** Like `useState`, but shared by name and remembered between runs, for all projects alike. */
export function usePreference<Value>(name: string, fallback: Value): [Value, (value: Value | null) => void] {
  const [firstFallback] = useState(fallback)
  const stored = usePreferences((all) => all[name] as Value | undefined)
  return [stored ?? firstFallback, useCallback((value) => setPreference(name, value), [name])]
}
