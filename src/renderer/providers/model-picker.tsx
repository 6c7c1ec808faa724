import { Command } from 'cmdk'
import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { ModelInfo, ProviderModels } from '../../shared/provider'
import { providerTitle } from '../../shared/provider-presets'
import { runAction } from '../actions'
import { useAppState } from '../app/app-state'
import { call } from '../core'
import { messageOf, Spinner, useCommand } from '../ui'
import popup from '../ui/popup.module.css'
import { ModelPopup, ModelRows, shortName, TypedRow } from './model-popup'
import { useConnectedProviders } from './provider-list'
import { useProviders } from './provider-store'
import styles from './providers.module.css'

/** The models of the conversation's provider, asked for again when a key or the settings change. */
export function useModelsOf(provider: string | undefined, model: string): ModelInfo[] {
  const version = useProviders((store) => store.version)
  const input = provider && version > 0 ? { provider } : null
  // A model that was typed is offered once it is in use.
  return useCommand('conversation.models', input, `${version} ${model}`).data?.models ?? []
}

interface PickerProps {
  provider: string
  model: string
  /** The model's name, where it is known. */
  name: string | undefined
  onPick: (provider: string, model: string, info?: ModelInfo) => void
}

/** Chooses among the models of every provider. */
export function ModelPicker({ provider, model, name = model, onPick }: PickerProps): ReactNode {
  const isDemo = useAppState().project?.isDemo
  const connected = useConnectedProviders()?.map((each) => each.name) ?? []
  const groups = isDemo ? [provider] : [...new Set([provider, ...connected])]
  const [lists, setLists] = useState<ReadonlyMap<string, ProviderModels>>(new Map())

  /** Each by itself, so that one that is slow holds up no other. The last answer shows meanwhile. */
  function load(): void {
    for (const group of groups) {
      void call('conversation.models', { provider: group })
        .catch((error: unknown) => ({ models: [], problem: messageOf(error) }))
        .then((list) => setLists((before) => new Map(before).set(group, list)))
    }
  }

  function draw(query: string, close: () => void): ReactNode {
    const pickFrom = (group: string) => (id: string, info?: ModelInfo) => {
      close()
      onPick(group, id, info)
    }
    function add(): void {
      close()
      runAction('provider.add')
    }
    // Until every list has come, Enter must not take half a name for a model's id.
    const typedFor = groups.every((group) => lists.has(group)) ? groups : []
    return (
      <>
        {groups.map((group) => {
          const list = lists.get(group)
          const chosen = group === provider ? model : undefined
          return (
            <Command.Group key={group} heading={isDemo ? undefined : providerTitle(group)}>
              <ModelRows {...{ group, query, chosen }} models={list?.models ?? []} onPick={pickFrom(group)} />
              {!list && (
                <p className={styles.aside}>
                  <Spinner /> Asking for its models…
                </p>
              )}
              {!query && list?.problem && <p className={styles.aside}>{list.problem}</p>}
            </Command.Group>
          )
        })}
        {!isDemo && (
          <Command.Group className={styles.last}>
            {typedFor.map((group) => (
              <TypedRow key={group} group={group} query={query} onPick={pickFrom(group)} />
            ))}
            {!query && (
              <Command.Item className={popup.item} value="add" onSelect={add}>
                <Plus />
                Add a provider…
              </Command.Item>
            )}
          </Command.Group>
        )}
        {query && typedFor.length > 0 && <Command.Empty className={styles.aside}>No model matches.</Command.Empty>}
      </>
    )
  }

  return (
    <ModelPopup shown={shortName(name) || 'Choose a model'} start={`${provider} ${model}`} isInPromptBox onOpen={load}>
      {draw}
    </ModelPopup>
  )
}
