import { X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { ExactText } from '../commands/exact-text'
import { Button, IconButton, messageOf, showError, TextField, useLeaving } from '../ui'
import styles from './settings.module.css'

interface Props<Item, Field extends string> {
  title: string
  description: string
  items: Item[] | undefined
  describe: (item: Item) => { text: string; detail?: string; warning?: string }
  /** What is typed to add an item. The first field is required. */
  fields: { name: Field; label: string; placeholder: string }[]
  build: (typed: Record<Field, string>) => Item
  save: (items: Item[] | null) => Promise<void>
}

export function ListEditor<Item, Field extends string>(props: Props<Item, Field>): ReactNode {
  const { title, description, items = [], describe, fields, build, save } = props
  const blank = Object.fromEntries(fields.map(({ name }) => [name, ''])) as Record<Field, string>
  const [typed, setTyped] = useState(blank)
  const [error, setError] = useState<string>()

  const adding = useRef<Promise<void>>(undefined)

  async function append(item: Item): Promise<void> {
    const { text, detail } = describe(item)
    if (items.map(describe).some((other) => other.text === text && other.detail === detail)) {
      throw new Error(`${text} is in this list already.`)
    }
    await save([...items, item])
  }

  async function add(): Promise<void> {
    try {
      await (adding.current ??= append(build(typed)))
      setTyped(blank)
      setError(undefined)
    } catch (failure) {
      setError(messageOf(failure))
    } finally {
      adding.current = undefined
    }
  }

  // It is not added unasked, since half a rule or command can allow or run something else.
  useLeaving(() => {
    const left = fields.map(({ name }) => typed[name].trim()).find(Boolean)
    if (adding.current) adding.current.catch(showError)
    else if (left) showError(`${left} was typed under “${title}”, but not added.`)
  })

  const remove = (index: number): Promise<void> => save(items.length > 1 ? items.toSpliced(index, 1) : null)

  return (
    <section className={styles.list} aria-label={title}>
      <h3 className={styles.title}>{title}</h3>
      <p className={styles.description}>{description}</p>
      {items.length > 0 && (
        <ul className={styles.items}>
          {items.map(describe).map(({ text, detail, warning }, index) => (
            <li key={`${index} ${text}`}>
              <code>
                <ExactText text={text} />
              </code>
              {detail && (
                <span className={styles.description}>
                  <ExactText text={detail} />
                </span>
              )}
              {warning && <span className={styles.warning}>{warning}</span>}
              <IconButton icon={X} label={`Remove ${text}`} onClick={() => void remove(index).catch(showError)} />
            </li>
          ))}
        </ul>
      )}
      <form
        className={styles.adder}
        onSubmit={(event) => {
          event.preventDefault()
          void add()
        }}
      >
        {fields.map(({ name, label, placeholder }, index) => (
          <TextField
            key={name}
            mono
            required={index === 0}
            label={label}
            placeholder={placeholder}
            value={typed[name]}
            onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
          />
        ))}
        <Button type="submit">Add</Button>
      </form>
      {error && (
        <p className={styles.error} role="alert">
          {error}
        </p>
      )}
    </section>
  )
}
