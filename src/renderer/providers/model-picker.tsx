import clsx from 'clsx'
import { Command } from 'cmdk'
import { Check, ChevronDown, Plus } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import type { ModelInfo } from '../../shared/provider'
import { LEAST_CONTEXT, providerTitle } from '../../shared/provider-presets'
import { runAction } from '../actions'
import { useAppState } from '../app/app-state'
import { Spinner, useCommand } from '../ui'
import fields from '../ui/field.module.css'
import popup from '../ui/popup.module.css'
import { useConnectedProviders } from './provider-list'
import { shortSize, useProviders } from './provider-store'
import styles from './providers.module.css'

/** A router lists hundreds, and the other providers must stay within reach. */
const MOST_SHOWN = 8
const MOST_FOUND = 50

const shortName = (name: string): string => name.replace(/^Claude /, '')

interface PopupProps {
  shown: string
  /** In the prompt box it is drawn without a frame, opens upward, and gives the focus back to the message. */
  isInPromptBox?: boolean
  /** The value of the row that is highlighted at first. */
  start: string
  children: (query: string, close: () => void) => ReactNode
}

function ModelPopup({ shown, isInPromptBox, start, children }: PopupProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const [query, setQuery] = useState('')
  function open(opens: boolean): void {
    setOpen(opens)
    if (opens) setQuery('')
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={open} modal={!isInPromptBox}>
      <Popover.Trigger
        role="combobox"
        aria-label="Model"
        className={clsx(isInPromptBox ? fields.ghostSelect : fields.select, styles.trigger)}
      >
        <span className="truncate">{shown}</span>
        <ChevronDown className={fields.chevron} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className={clsx(popup.surface, styles.picker)}
          aria-label="Models"
          side={isInPromptBox ? 'top' : 'bottom'}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            if (!isInPromptBox) return
            event.preventDefault()
            // A dialog that was opened from here keeps the focus.
            if (document.activeElement === document.body) runAction('prompt.focus')
          }}
        >
          <Command label="Search models" defaultValue={start} shouldFilter={false} vimBindings={false} loop>
            <Command.Input placeholder="Search, or type a model's id…" value={query} onValueChange={setQuery} />
            <Command.List label="Models">{children(query.trim(), () => setOpen(false))}</Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}

interface RowsProps {
  /** Sets one provider's rows apart from another's. */
  group: string
  models: ModelInfo[]
  chosen: string | undefined
  query: string
  onPick: (model: string, info?: ModelInfo) => void
}

function ModelRows({ group, models, chosen, query, onPick }: RowsProps): ReactNode {
  const words = query.toLowerCase().split(/\s+/)
  const found = models.filter(({ id, name }) =>
    words.every((word) => `${group} ${id} ${name}`.toLowerCase().includes(word)),
  )
  const shown = found.filter(({ id }, index) => index < (query ? MOST_FOUND : MOST_SHOWN) || id === chosen)
  return (
    <>
      {shown.map((model) => (
        <Command.Item
          key={model.id}
          className={popup.item}
          value={`${group} ${model.id}`}
          title={model.id}
          onSelect={() => onPick(model.id, model)}
        >
          <span className={clsx(popup.label, 'truncate')}>{shortName(model.name)}</span>
          {model.contextLimit && (
            <span className={styles.size} data-small={model.contextLimit < LEAST_CONTEXT || undefined} aria-hidden>
              {shortSize(model.contextLimit)}
            </span>
          )}
          <span className={popup.indicator}>{model.id === chosen && <Check />}</span>
        </Command.Item>
      ))}
      {shown.length < found.length && (
        <p className={styles.aside}>{found.length - shown.length} more. Type to find one.</p>
      )}
    </>
  )
}

/** For a model that no list holds. */
function TypedRow({ group, query, onPick }: Pick<RowsProps, 'group' | 'query' | 'onPick'>): ReactNode {
  if (!/^\S+$/.test(query)) return null
  return (
    <Command.Item className={popup.item} value={`typed ${group}`} onSelect={() => onPick(query)}>
      <span className={clsx(styles.typed, 'truncate')}>
        Use “{query}”{group && ` with ${providerTitle(group)}`}
      </span>
    </Command.Item>
  )
}

function ProviderGroup({ group, ...rows }: Omit<RowsProps, 'models'>): ReactNode {
  const { data, error, loading } = useCommand('conversation.models', { provider: group })
  const problem = error ?? data?.problem
  return (
    <Command.Group heading={useAppState().project?.isDemo ? undefined : providerTitle(group)}>
      <ModelRows group={group} models={data?.models ?? []} {...rows} />
      {!rows.query && (loading || problem) && (
        <p className={styles.aside}>
          {loading && <Spinner />}
          {loading ? 'Asking for its models…' : problem}
        </p>
      )}
    </Command.Group>
  )
}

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
  return (
    <ModelPopup shown={shortName(name) || 'Choose a model'} start={`${provider} ${model}`} isInPromptBox>
      {(query, close) => {
        const rowsOf = (group: string): Pick<RowsProps, 'group' | 'query' | 'onPick'> => ({
          group,
          query,
          onPick(id, info) {
            close()
            onPick(group, id, info)
          },
        })
        function add(): void {
          close()
          runAction('provider.add')
        }
        return (
          <>
            {groups.map((group) => (
              <ProviderGroup key={group} {...rowsOf(group)} chosen={group === provider ? model : undefined} />
            ))}
            {!isDemo && (
              <Command.Group className={styles.last}>
                {groups.map((group) => (
                  <TypedRow key={group} {...rowsOf(group)} />
                ))}
                <Command.Item className={popup.item} value="add" onSelect={add}>
                  <Plus />
                  Add a provider…
                </Command.Item>
              </Command.Group>
            )}
          </>
        )
      }}
    </ModelPopup>
  )
}

/** Chooses among the models that a test has listed. */
export function ModelField({
  value,
  models,
  onChange,
}: {
  value: string
  models: ModelInfo[]
  onChange: (model: string) => void
}): ReactNode {
  return (
    <ModelPopup
      shown={models.find(({ id }) => id === value)?.name ?? (value || 'Found by Test')}
      start={` ${value}`.trim()}
    >
      {(query, close) => {
        function onPick(model: string): void {
          close()
          onChange(model)
        }
        return (
          <>
            <ModelRows group="" models={models} chosen={value} query={query} onPick={onPick} />
            <TypedRow group="" query={query} onPick={onPick} />
            {models.length === 0 && !query && <p className={styles.aside}>Test lists the server's models here.</p>}
          </>
        )
      }}
    </ModelPopup>
  )
}
