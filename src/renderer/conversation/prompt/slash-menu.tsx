import { useMemo, useState, type ReactNode } from 'react'
import type { SlashCommand } from '../../../shared/slash'
import { useCommand, useCoreEvent, useSuggestions, type Suggestions } from '../../ui'
import styles from './prompt-box.module.css'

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
  setText: (text: string) => void
}

/** Completes a command at the start of a message. `hint` then says what it takes. */
export function useSlashMenu({ text, isFocused, isLoading, setText }: Options): Suggestions & { hint: ReactNode } {
  const [, typed, space] = /^\/(\S*)(\s?)/.exec(text) ?? []
  const { data: commands, reload } = useCommand('slash.list', typed === undefined ? null : {})
  useCoreEvent('mcp.changed', reload)
  const [dismissed, setDismissed] = useState<string>()
  if (dismissed !== undefined && dismissed !== text) setDismissed(undefined)
  const query = isFocused && !space && dismissed !== text ? typed : undefined
  const names = useMemo(() => (query === undefined ? [] : matching(commands ?? [], query)), [commands, query])

  function entryOf(name: string | undefined): ReactNode {
    const command = commands?.find((each) => each.name === name)
    return command && <Entry command={command} />
  }

  const menu = useSuggestions({
    label: 'Commands',
    values: names,
    draw: entryOf,
    preselect: true,
    className: styles.mentions,
    onPick: (name) => setText(`/${name} `),
    onDismiss: () => setDismissed(text),
  })
  const none = isLoading ? 'The MCP servers are starting…' : 'No commands yet. The prompts of MCP servers appear here.'
  const hint = space ? entryOf(typed) : query === '' && commands?.length === 0 && none
  return { ...menu, hint: hint && <p className={styles.hint}>{hint}</p> }
}
