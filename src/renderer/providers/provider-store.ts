import { create } from 'zustand'
import type { ModelInfo, ProviderOverview, ProviderState } from '../../shared/provider'
import { LEAST_CONTEXT, PRESETS, smallContextWarning, type Preset } from '../../shared/provider-presets'
import { addressOf, BUILT_IN_PROVIDER } from '../../shared/provider-settings'
import { call, on } from '../core'
import { useSettingsView } from '../settings/settings-store'
import { showError } from '../ui'

export type ProviderDialog =
  | { kind: 'presets' }
  /** Without a preset it is any other server. */
  | { kind: 'add'; preset?: Preset }
  | { kind: 'edit'; name: string }

interface Store {
  overview?: ProviderOverview
  /** Counts the changes after which a provider may list other models. */
  version: number
  dialog?: ProviderDialog
}

export const useProviders = create<Store>(() => ({ version: 0 }))

let latest = 0

function load(): void {
  const request = ++latest
  call('provider.overview', {}).then(
    (overview) => request === latest && useProviders.setState({ overview, version: request }),
    showError,
  )
}

on('settings.changed', load)
on('app.changed', load)
load()

export const showProviderDialog = (dialog: ProviderDialog | undefined): void => useProviders.setState({ dialog })

export const useProvider = (name: string | undefined): ProviderState | undefined =>
  useProviders(({ overview }) => overview?.providers.find((provider) => provider.name === name))

export const usePreferredProvider = (): string => useSettingsView()?.effective.provider ?? BUILT_IN_PROVIDER

/** It has no key, and is known to want one. */
export function lacksKey({ setting, key }: ProviderState): boolean {
  if (key.source !== null) return false
  if (!setting || setting.keyVariable) return true
  return PRESETS.some(({ baseUrl, keyVariable }) => keyVariable && baseUrl === addressOf(setting))
}

export function contextWarningOf(
  { name, setting }: Pick<ProviderState, 'name' | 'setting'>,
  model: ModelInfo | undefined,
): string | undefined {
  if (!setting || !model?.contextLimit || model.contextLimit >= LEAST_CONTEXT) return undefined
  return smallContextWarning(model.name, model.contextLimit, { name, setting })
}

/** Local servers count in powers of two, and hosted ones mostly in round numbers. */
export function shortSize(tokens: number): string {
  const thousands = tokens % 1000 === 0 ? tokens / 1000 : tokens / 1024
  return thousands >= 1000 ? `${Number((thousands / 1000).toFixed(1))}M` : `${Math.round(thousands)}K`
}
