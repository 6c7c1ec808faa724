import { Cloud, HardDrive } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProviderState } from '../../shared/provider'
import { providerTitle } from '../../shared/provider-presets'
import { addressOf, isLocalAddress } from '../../shared/provider-settings'
import { call } from '../core'
import { Badge, Button, Callout, showError, useCommand } from '../ui'
import {
  contextWarningOf,
  lacksKey,
  shortSize,
  showProviderDialog,
  usePreferredProvider,
  useProviders,
} from './provider-store'
import styles from './providers.module.css'

function keyInWords(provider: ProviderState): string | undefined {
  const { source } = provider.key
  if (source) return source === 'environment' ? 'Key from the environment' : 'Key saved'
  return lacksKey(provider) ? 'No key' : undefined
}

function ProviderRow({ provider, isAlone }: { provider: ProviderState; isAlone: boolean }): ReactNode {
  const { name, setting } = provider
  const title = providerTitle(name)
  const isPreferred = usePreferredProvider() === name
  const isLocal = setting !== undefined && isLocalAddress(addressOf(setting))
  const version = useProviders((store) => store.version)
  // A hosted service is not called just to draw this.
  const { data, loading, reload } = useCommand('provider.models', isLocal ? { name } : null, version)
  const model = data?.models.find(({ id }) => id === (setting?.model ?? id))
  const warning = data?.problem ?? contextWarningOf(provider, model)
  const size = model?.contextLimit && `${shortSize(model.contextLimit)} context`
  const facts = [model?.name ?? setting?.model, size, keyInWords(provider)].filter(Boolean)
  const again = (
    <Button size="sm" busy={loading} onClick={reload}>
      Check again
    </Button>
  )
  return (
    <li aria-label={title}>
      <div className={styles.provider}>
        {isLocal ? <HardDrive /> : <Cloud />}
        <strong className="truncate">{title}</strong>
        {isPreferred && !isAlone && <Badge tone="accent">Default</Badge>}
        <span className={`${styles.facts} truncate`}>{facts.join(' · ')}</span>
        {!isPreferred && (
          <Button variant="ghost" size="sm" onClick={() => void call('provider.prefer', { name }).catch(showError)}>
            Make default
          </Button>
        )}
        <Button
          variant="ghost"
          size="sm"
          aria-label={`Edit ${title}`}
          onClick={() => showProviderDialog({ kind: 'edit', name })}
        >
          Edit
        </Button>
      </div>
      {warning && (
        <Callout tone="warning" action={again}>
          {warning}
        </Callout>
      )}
    </li>
  )
}

export function ProviderList({ providers }: { providers: ProviderState[] }): ReactNode {
  return (
    <ul className={styles.providers} aria-label="Your providers">
      {providers.map((provider) => (
        <ProviderRow key={provider.name} provider={provider} isAlone={providers.length === 1} />
      ))}
    </ul>
  )
}

/** Those that the person has set up. Undefined until that is known. */
export function useConnectedProviders(): ProviderState[] | undefined {
  return useProviders((store) => store.overview)?.providers.filter(({ setting, key }) => setting ?? key.source)
}
