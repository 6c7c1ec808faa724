import clsx from 'clsx'
import {
  AppWindow,
  History,
  PenLine,
  Play,
  SquareDot,
  SquareMinus,
  SquarePlus,
  SquareTerminal,
  User,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangeKind } from '../../shared/diff'
import type { Author, EntrySummary } from '../../shared/timeline'
import styles from './marks.module.css'
import { briefLabel } from './wording'

const AUTHOR_ICONS: Record<Author, LucideIcon> = {
  agent: PenLine,
  command: Play,
  terminal: SquareTerminal,
  outside: AppWindow,
  user: User,
  rewind: History,
}

export function AuthorIcon({ author }: { author: Author }): ReactNode {
  const Icon = AUTHOR_ICONS[author]
  return <Icon />
}

const CHANGE_ICONS: Record<ChangeKind, LucideIcon> = { added: SquarePlus, modified: SquareDot, deleted: SquareMinus }

export function ChangeIcon({ change }: { change: ChangeKind }): ReactNode {
  const Icon = CHANGE_ICONS[change]
  return <Icon className={styles[change]} role="img" aria-label={change} />
}

/** An entry's cause, on one line. */
export function Cause({ entry }: { entry: EntrySummary }): ReactNode {
  const isCommand = entry.author === 'command' || entry.author === 'terminal'
  return (
    <span className={clsx('truncate', isCommand && styles.command)} title={entry.label}>
      {briefLabel(entry)}
    </span>
  )
}
