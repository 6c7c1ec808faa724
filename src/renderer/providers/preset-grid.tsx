import { Cloud, HardDrive, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { PRESETS } from '../../shared/provider-presets'
import { BUILT_IN_PROVIDER } from '../../shared/provider-settings'
import { Button } from '../ui'
import { showProviderDialog } from './provider-store'
import styles from './providers.module.css'

export function PresetGrid(): ReactNode {
  return (
    <div className={styles.presets} role="group" aria-label="Providers to add">
      <Button icon={Cloud} onClick={() => showProviderDialog({ kind: 'edit', name: BUILT_IN_PROVIDER })}>
        Anthropic
      </Button>
      {PRESETS.map((preset) => (
        <Button
          key={preset.name}
          icon={preset.keyVariable ? Cloud : HardDrive}
          onClick={() => showProviderDialog({ kind: 'add', preset })}
        >
          {preset.title}
        </Button>
      ))}
      <Button icon={Plus} onClick={() => showProviderDialog({ kind: 'add' })}>
        Another server
      </Button>
    </div>
  )
}
