import type { ReactNode } from 'react'
import { Dialog, isMac, Kbd } from '../ui'
import { byGroup } from './groups'
import { bindingsOf, useRegistry } from './registry'
import styles from './shortcut-sheet.module.css'

const TERMINAL_NOTE = 'In the terminal, Ctrl keys go to the shell. Ctrl+` and shortcuts with Ctrl+Shift still work.'

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const { actions, hints } = useRegistry()
  const bound = actions.flatMap((action) =>
    bindingsOf(action)
      .slice(0, 1)
      .map((keys) => ({ ...action, keys })),
  )
  const shortcuts = new Map([...bound, ...hints].map((entry) => [`${entry.group} ${entry.title}`, entry]))

  return (
    <Dialog title="Keyboard shortcuts" description={!isMac && TERMINAL_NOTE} size="lg" flush onClose={onClose}>
      <div className={styles.sheet} role="group" aria-label="Shortcuts" tabIndex={0}>
        <div className={styles.columns}>
          {byGroup([...shortcuts.values()]).map(([group, members]) => (
            <div key={group} className={styles.group}>
              <h3>{group}</h3>
              <dl>
                {members.map(({ title, keys }) => (
                  <div key={title} className={styles.shortcut}>
                    <dt>{title}</dt>
                    <dd>
                      <Kbd keys={keys} />
                    </dd>
                  </div>
                ))}
              </dl>
            </div>
          ))}
        </div>
      </div>
    </Dialog>
  )
}
