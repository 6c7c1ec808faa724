import type { ReactNode } from 'react'
import type { Usage } from '../../shared/conversation'
import { providerTitle } from '../../shared/provider-presets'
import { Button, Callout } from '../ui'
import { useModelsOf } from './model-picker'
import { contextWarningOf, lacksKey, showProviderDialog, useProvider } from './provider-store'

interface Props {
  provider: string
  model: string
  usage: Usage | undefined
}

/** Says what stands in the way of the next message: a missing key, or a context that is too small. */
export function ProviderWarning({ provider: name, model, usage }: Props): ReactNode {
  const provider = useProvider(name)
  const info = useModelsOf(provider?.setting && name, model).find(({ id }) => id === model)
  if (!provider) return null
  if (!lacksKey(provider)) {
    // A conversation hears of a new size at each turn.
    const contextLimit = usage && !usage.isLimitAssumed ? usage.contextLimit : info?.contextLimit
    const warning = contextWarningOf(provider, info && { ...info, contextLimit })
    return warning && <Callout tone="warning">{warning}</Callout>
  }
  const actions = (
    <>
      <Button size="sm" onClick={() => showProviderDialog({ kind: 'edit', name })}>
        Add a key
      </Button>
      <Button size="sm" onClick={() => showProviderDialog({ kind: 'presets' })}>
        Use another provider
      </Button>
    </>
  )
  return (
    <Callout tone="warning" action={actions}>
      The agent needs an API key for {providerTitle(name)}.
    </Callout>
  )
}
