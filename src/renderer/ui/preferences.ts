import { useCallback, useState } from 'react'
import { create } from 'zustand'
import type { CommandInput } from '../../shared/contract'
import { call } from '../core'
import { showError } from './toasts'

type Json = CommandInput<'app.setPreference'>['value']

const SAVE_DELAY_MS = 200
const usePreferences = create<Record<string, unknown>>(() => ({}))
const unsaved = new Set<string>()

function save(): void {
  for (const name of unsaved) {
    call('app.setPreference', { name, value: usePreferences.getState()[name] as Json }).catch(showError)
  }
  unsaved.clear()
}

/** Runs before the first render, so that nothing is drawn with a default and then moved. */
export async function loadPreferences(): Promise<void> {
  usePreferences.setState(await call('app.preferences', {}))
  window.addEventListener('beforeunload', save)
}

export function getPreference<Value>(name: string, fallback: Value): Value {
  return (usePreferences.getState()[name] as Value | undefined) ?? fallback
}

/** The value is plain JSON. Null forgets it. */
export function setPreference(name: string, value: unknown): void {
  usePreferences.setState({ [name]: value })
  if (unsaved.size === 0) setTimeout(save, SAVE_DELAY_MS)
  unsaved.add(name)
}

/** Like `useState`, but shared by name and remembered between runs, for all projects alike. */
export function usePreference<Value>(name: string, fallback: Value): [Value, (value: Value | null) => void] {
  const [firstFallback] = useState(fallback)
  const stored = usePreferences((all) => all[name] as Value | undefined)
  return [stored ?? firstFallback, useCallback((value) => setPreference(name, value), [name])]
}
