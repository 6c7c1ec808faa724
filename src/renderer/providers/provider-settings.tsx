import type { ReactNode } from 'react'
import settings from '../settings/settings.module.css'
import { PresetGrid } from './preset-grid'
import { ProviderList, useConnectedProviders } from './provider-list'
import styles from './providers.module.css'

export function ProviderSettings(): ReactNode {
  const providers = useConnectedProviders() ?? []
  return (
    <section className={`${settings.list} ${styles.stack}`}>
      <div>
        <h3 className={settings.title}>Providers</h3>
        <p className={settings.description}>
          Services that offer models. A new conversation starts with the default, and any can change midway.
        </p>
      </div>
      {providers.length > 0 && <ProviderList providers={providers} />}
      <PresetGrid />
    </section>
  )
}
