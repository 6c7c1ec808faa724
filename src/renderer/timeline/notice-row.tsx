import { Check, Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Item } from '../../shared/conversation'
import type { Author } from '../../shared/timeline'
import { Card } from '../ui'
import styles from './cards.module.css'
import { InlineFiles } from './files/inline-files'
import { AuthorIcon, Cause } from './marks'

const HEADLINES: Record<Author, string> = {
  agent: 'Changed by another agent',
  command: 'Changed by a command',
  terminal: 'Changed in the terminal',
  outside: 'Changed by another program',
  user: 'Changed by you',
  rewind: 'Taken back',
}

/** A change by another hand, and whether the agent knows of it. */
export function NoticeRow({ item }: { item: Extract<Item, { kind: 'notice' }> }): ReactNode {
  const { entry, delivered } = item
  const headline = HEADLINES[entry.author]
  return (
    <Card role="group" aria-label="Notice">
      <div className={styles.notice}>
        <AuthorIcon author={entry.author} />
        <span className={styles.headline}>{headline}</span>
        {entry.author !== 'outside' && entry.label !== headline && <Cause entry={entry} />}
        <span className={styles.delivery}>
          {delivered ? <Check /> : <Clock />}
          {delivered ? 'Agent was told' : 'Agent will be told'}
        </span>
      </div>
      <InlineFiles entry={entry} />
    </Card>
  )
}
