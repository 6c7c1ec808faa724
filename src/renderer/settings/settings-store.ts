import { create } from 'zustand'
import type { SettingsScope, SettingsView } from '../../shared/settings'
import type { SettingsFile } from '../../shared/settings-schema'
import { call, on } from '../core'
import { showError } from '../ui'

const useStore = create<{ view?: SettingsView }>(() => ({}))

on('settings.changed', ({ view }) => useStore.setState({ view }))
call('settings.view', {}).then((view) => useStore.setState({ view }), showError)

export const useSettingsView = (): SettingsView | undefined => useStore(({ view }) => view)

type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** One settings file, as the sections of the screen edit it. */
export interface EditedFile {
  scope: SettingsScope
  values: SettingsFile
  /** What holds where this file says nothing. */
  inherited: SettingsFile
  /** Null removes the key. */
  set(key: string[], value: Json): Promise<void>
}
