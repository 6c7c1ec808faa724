import clsx from 'clsx'
import { useId, useState, type AriaAttributes, type KeyboardEvent, type ReactNode } from 'react'
import { FilePath } from './file-path'
import { isComposing } from './keys'
import popup from './popup.module.css'

interface SuggestionOptions {
  label: string
  values: string[]
  /** Without it a value is drawn as a path. */
  draw?: (value: string) => ReactNode
  /** Without it Enter goes to the field until an arrow key has chosen one. */
  preselect?: boolean
  /** Places the list beside its field. */
  className?: string
  onPick: (value: string) => void
  onDismiss: () => void
}

export interface Suggestions {
  list: ReactNode
  fieldProps: AriaAttributes
  /** True when the list took the key. */
  handleKey: (event: KeyboardEvent) => boolean
}

/** A list that completes a text field, while the focus stays in that field. */
export function useSuggestions(options: SuggestionOptions): Suggestions {
  const { label, values, draw, preselect, className, onPick, onDismiss } = options
  const id = useId()
  const [chosen, setChosen] = useState<{ among: string[]; index: number }>()
  const active = chosen?.among === values ? chosen.index : preselect ? 0 : -1
  const isOpen = values.length > 0

  function choose(index: number): void {
    setChosen({ among: values, index })
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' })
  }

  function handleKey(event: KeyboardEvent): boolean {
    if (!isOpen || isComposing(event) || event.shiftKey) return false
    const picked = { Enter: values[active], Tab: values[Math.max(active, 0)] }[event.key]
    if (picked !== undefined) onPick(picked)
    else if (event.key === 'ArrowDown') choose((active + 1) % values.length)
    else if (event.key === 'ArrowUp') choose(active > 0 ? active - 1 : values.length - 1)
    else if (event.key === 'Escape') onDismiss()
    else return false
    event.preventDefault()
    return true
  }

  return {
    handleKey,
    fieldProps: {
      'aria-autocomplete': 'list',
      'aria-controls': isOpen ? id : undefined,
      'aria-activedescendant': isOpen && active >= 0 ? `${id}-${active}` : undefined,
    },
    list: isOpen && (
      <ul
        id={id}
        className={clsx(popup.suggestions, className)}
        role="listbox"
        aria-label={label}
        tabIndex={0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {values.map((value, index) => (
          <li
            key={value}
            id={`${id}-${index}`}
            className={popup.item}
            role="option"
            aria-label={draw ? undefined : value}
            aria-selected={index === active}
            onMouseMove={() => setChosen({ among: values, index })}
            onClick={() => onPick(value)}
          >
            {draw ? draw(value) : <FilePath path={value} />}
          </li>
        ))}
      </ul>
    ),
  }
}
