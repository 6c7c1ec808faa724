import type { ReactNode } from 'react'
import { isMac, keyLabels } from './keys'
import styles from './marks.module.css'

/** `keys` is in tinykeys' notation. A `plain` one is a quiet hint beside a label, hidden from screen readers. */
export function Kbd({ keys, plain = false }: { keys: string; plain?: boolean }): ReactNode {
  const labels = keyLabels(keys)
  if (plain) {
    return (
      <kbd className={styles.plainKeys} aria-hidden>
        {labels.join(isMac ? '' : '+')}
      </kbd>
    )
  }
  return (
    <span className={styles.keys}>
      {labels.map((label) => (
        <kbd key={label}>{label}</kbd>
      ))}
    </span>
  )
}
