import { useMemo, useState, type ReactNode } from 'react'
import type { SlashCommand } from '../../../shared/slash'
import { runAction } from '../../actions'
import { showToast, useCommand, useCoreEvent, useSuggestions, type Suggestions } from '../../ui'
import styles from './prompt-box.module.css'
import { SLASH_ACTIONS, useSlashActions } from './slash-actions'

/** Those whose name, or its part after the colon, begins with what was typed come first. */
function matching(commands: SlashCommand[], typed: string): string[] {
  const query = typed.toLowerCase()
  const rank = (name: string): number => (name === query ? 0 : `:${name}`.includes(`:${query}`) ? 1 : 2)
  const names = new Set(commands.map(({ name }) => name).filter((name) => name.toLowerCase().includes(query)))
  return [...names].sort((one, other) => rank(one.toLowerCase()) - rank(other.toLowerCase()))
}

function Entry({ command: { name, usage, description } }: { command: SlashCommand }): ReactNode {
  return (
    <>
      <code className={`${styles.command} truncate`}>
        /{name} <span>{usage}</span>
      </code>
      <span className={`${styles.about} truncate`}>{description}</span>
    </>
  )
}

interface Options {
  text: string
  isFocused: boolean
  /** More commands may be on their way. */
  isLoading: boolean
  /** A guest has commands of its own, so it gets what Stet cannot run. */
  isForGuest: boolean
  setText: (text: string) => void
}

interface SlashMenu extends Suggestions {
  /** What the command that was typed takes. */
  hint: ReactNode
  /** Runs the action that the message begins with, and leaves the rest in the box. False when there is none. */
  runTyped: () => boolean
}

/** Completes a command at the start of a message. */
export function useSlashMenu({ text, isFocused, isLoading, isForGuest, setText }: Options): SlashMenu {
  const [, typed, space] = /^\/(\S*)(\s?)/.exec(text) ?? []
  const { data: listed, reload } = useCommand('slash.list', typed === undefined ? null : {})
  useCoreEvent('mcp.changed', reload)
  const actions = useSlashActions()
  const commands = useMemo(() => [...actions, ...(listed ?? [])], [actions, listed])
  const [dismissed, setDismissed] = useState<string>()
  if (dismissed !== undefined && dismissed !== text) setDismissed(undefined)
  const query = isFocused && !space && dismissed !== text ? typed : undefined
  const names = useMemo(() => (query === undefined ? [] : matching(commands, query)), [commands, query])

  function entryOf(name: string | undefined): ReactNode {
    const command = commands.find((each) => each.name === name)
    return command && <Entry command={command} />
  }

  function run(name: string, rest: string): boolean {
    const id = SLASH_ACTIONS.get(name)
    const isOffered = actions.some((action) => action.name === name)
    if (id === undefined || (!isOffered && isForGuest)) return false
    if (isOffered) {
      setText(rest)
      runAction(id)
    } else showToast(`/${name} cannot be used now.`)
    return true
  }

  const menu = useSuggestions({
    label: 'Commands',
    values: names,
    draw: entryOf,
    preselect: true,
    className: styles.mentions,
    onPick: (name) => run(name, '') || setText(`/${name} `),
    onDismiss: () => setDismissed(text),
  })
  const hint = space ? entryOf(typed) : query && names.length === 0 && isLoading && 'The MCP servers are starting…'
  return {
    ...menu,
    hint: hint && <p className={styles.hint}>{hint}</p>,
    runTyped: () => typed !== undefined && run(typed, text.slice(typed.length + 1).trimStart()),
  }
}
