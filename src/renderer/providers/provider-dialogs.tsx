import type { ReactNode } from 'react'
import { useAction } from '../actions'
import { useCurrentSummary } from '../conversation/conversations'
import { Dialog } from '../ui'
import { AnthropicForm } from './anthropic-form'
import { PresetGrid } from './preset-grid'
import { ProviderForm } from './provider-form'
import { showProviderDialog, usePreferredProvider, useProviders } from './provider-store'
import { BUILT_IN_PROVIDER } from '../../shared/provider-settings'

const close = (): void => showProviderDialog(undefined)

export function ProviderDialogs(): ReactNode {
  const { dialog, overview } = useProviders()
  const preferred = usePreferredProvider()
  const inUse = useCurrentSummary()?.provider ?? preferred
  useAction({
    id: 'key.open',
    title: 'Set the API key…',
    group: 'Project',
    run: () => showProviderDialog({ kind: 'edit', name: inUse }),
  })
  useAction({
    id: 'provider.add',
    title: 'Add a provider…',
    group: 'Project',
    run: () => showProviderDialog({ kind: 'presets' }),
  })
  if (!dialog || !overview) return null

  if (dialog.kind === 'add') return <ProviderForm overview={overview} preset={dialog.preset} onClose={close} />
  const existing = overview.providers.find(({ name }) => dialog.kind === 'edit' && name === dialog.name)
  if (existing?.setting)
    return <ProviderForm key={existing.name} overview={overview} existing={existing} onClose={close} />
  if (existing?.name === BUILT_IN_PROVIDER) return <AnthropicForm onClose={close} />
  return (
    <Dialog title="Add a provider" description="A hosted service, or a server of your own." onClose={close}>
      <PresetGrid />
    </Dialog>
  )
}
