import { Bot, SlidersHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ConversationSummary } from '../../shared/conversation'
import type { GuestOption } from '../../shared/guest'
import { runAction } from '../actions'
import { useAppState } from '../app/app-state'
import { selectConversation } from '../conversation/conversations'
import { getUnsent, appendToUnsent, clearUnsent } from '../conversation/prompt/unsent-prompt'
import { call } from '../core'
import { IconButton, Popover, Select, showError, showToast, type SelectOption } from '../ui'
import { preferGuest, useChosenGuest, useGuests, type ChosenGuest } from './guests'
import styles from './guests.module.css'

const PICKER = { variant: 'ghost', side: 'top', onClosed: () => runAction('prompt.focus') } as const

/** A list takes no empty value, and a guest may well have one. */
const listed = (value: string): string => `=${value}`
const unlisted = (value: string): string => value.slice(1)

function OptionSelect(props: {
  option: GuestOption
  guest: ChosenGuest
  isInline?: boolean
  onChange: (id: string, value: string) => void
}): ReactNode {
  const { option, guest, isInline, onChange } = props
  const present = guest.choices[option.id] ?? option.value
  const isOffered = option.values.some(({ value }) => value === present)
  const values = isOffered ? option.values : [{ value: present, name: present }, ...option.values]
  return (
    <Select
      {...(isInline && PICKER)}
      label={option.name}
      value={listed(present)}
      options={values.map(({ value, name, ...rest }) => ({ ...rest, value: listed(value), label: name }))}
      onChange={(value) => onChange(option.id, unlisted(value))}
    />
  )
}

function GuestOptions({ guest, summary }: { guest: ChosenGuest; summary?: ConversationSummary }): ReactNode {
  const { name, title, info } = guest
  const options = info?.options ?? []
  const inline = ['mode', 'model'].flatMap((wanted) => options.find(({ category }) => category === wanted) ?? [])
  const others = options.filter((option) => !inline.includes(option))
  function choose(id: string, value: string): void {
    if (summary)
      call('conversation.configure', { id: summary.id, guest: { name, choices: { [id]: value } } }).catch(showError)
    else preferGuest({ name, choices: { ...guest.choices, [id]: value } })
  }

  const more = `More options of ${title}`
  return (
    <>
      {inline.map((option) => (
        <OptionSelect key={option.id} {...{ option, guest }} isInline onChange={choose} />
      ))}
      {others.length > 0 && (
        <Popover side="top" align="start" label={more} trigger={<IconButton icon={SlidersHorizontal} label={more} />}>
          <div className={styles.options}>
            {others.map((option) => (
              <div key={option.id}>
                <span className="truncate">{option.name}</span>
                <OptionSelect {...{ option, guest }} onChange={choose} />
              </div>
            ))}
          </div>
        </Popover>
      )}
    </>
  )
}

/** Chooses who works in a conversation. The children are the choices of Stet's own agent. */
export function AgentPicker({ summary, children }: { summary?: ConversationSummary; children: ReactNode }): ReactNode {
  const { project } = useAppState()
  const { guests = [] } = useGuests()
  const guest = useChosenGuest(summary)
  if (!project || project.isDemo) return children
  const { root } = project

  function choose(name: string): void {
    preferGuest(name ? { name, choices: {} } : null)
    if (!summary) return
    // No agent can take over another's memory. What was typed goes along.
    appendToUnsent(root, getUnsent(summary.id))
    clearUnsent(summary.id)
    selectConversation(null)
    showToast('Each agent has conversations of its own, so this is a new one.')
  }

  const options: SelectOption<string>[] = [
    { value: listed(''), label: 'Stet', description: 'Its own agent, with a model that you choose' },
    ...guests.map(({ name, title, isInstalled }) => ({
      value: listed(name),
      label: title,
      description: isInstalled ? 'Works in a draft, with its own sign-in' : 'Not installed',
    })),
    ...(guest && !guest.info ? [{ value: listed(guest.name), label: guest.title }] : []),
  ]
  return (
    <>
      <Select
        {...PICKER}
        label="Agent"
        icon={Bot}
        value={listed(guest?.name ?? '')}
        options={options}
        onChange={(value) => choose(unlisted(value))}
      />
      {guest ? <GuestOptions {...{ guest, summary }} /> : children}
    </>
  )
}
