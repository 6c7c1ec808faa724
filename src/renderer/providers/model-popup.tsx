import clsx from 'clsx'
import { Command } from 'cmdk'
import { Check, ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import type { ModelInfo } from '../../shared/provider'
import { LEAST_CONTEXT, providerTitle } from '../../shared/provider-presets'
import { runAction } from '../actions'
import fields from '../ui/field.module.css'
import popup from '../ui/popup.module.css'
import { shortSize } from './provider-store'
import styles from './providers.module.css'

/** A router lists hundreds, and the other providers must stay within reach. */
const MOST_SHOWN = 30
const FIRST_OF_MANY = 8

export const shortName = (name: string): string => name.replace(/^Claude /, '')

interface PopupProps {
  shown: string
  /** In the prompt box it is drawn without a frame, opens upward, and gives the focus back to the message. */
  isInPromptBox?: boolean
  /** The value of the row that is highlighted at first. */
  start: string
  onOpen?: () => void
  children: (query: string, close: () => void) => ReactNode
}

export function ModelPopup({ shown, isInPromptBox, start, onOpen, children }: PopupProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const [query, setQuery] = useState('')
  function open(opens: boolean): void {
    setOpen(opens)
    if (!opens) return
    setQuery('')
    onOpen?.()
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

export function ModelRows({ group, models, chosen, query, onPick }: RowsProps): ReactNode {
  const words = query.toLowerCase().split(/\s+/)
  const found = models.filter(({ id, name }) =>
    words.every((word) => `${group} ${id} ${name}`.toLowerCase().includes(word)),
  )
  const most = query || found.length <= MOST_SHOWN ? MOST_SHOWN : FIRST_OF_MANY
  const shown = found.filter(({ id }, index) => index < most || id === chosen)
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
export function TypedRow({ group, query, onPick }: Pick<RowsProps, 'group' | 'query' | 'onPick'>): ReactNode {
  if (!/^\S+$/.test(query)) return null
  return (
    <Command.Item className={popup.item} value={`typed ${group}`} onSelect={() => onPick(query)}>
      <span className={clsx(styles.typed, 'truncate')}>
        Use “{query}”{group && ` with ${providerTitle(group)}`}
      </span>
    </Command.Item>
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
