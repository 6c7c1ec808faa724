import { Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Maker } from '../../shared/changes'
import { viewEntry } from '../timeline/dialog-store'
import { AuthorIcon } from '../timeline/marks'
import { AUTHOR_NAMES } from '../timeline/wording'
import styles from './changes.module.css'

const EARLIER = 'The timeline does not say who made this. It may be from before Stet first opened the project.'

/** Each author once. A click opens their latest entry among these. */
export function Makers({ makers, path }: { makers: Maker[]; path: string }): ReactNode {
  const latest = new Map(makers.map((maker) => [maker.author, maker]))
  return [...latest.values()].map((maker) =>
    maker.author === 'earlier' ? (
      <span key={maker.author} className={styles.maker} title={EARLIER}>
        <Clock />
        Earlier
      </span>
    ) : (
      <button
        key={maker.author}
        type="button"
        className={styles.maker}
        title={`#${maker.entry} ${maker.label}`}
        onClick={() => viewEntry({ id: maker.entry, path })}
      >
        <AuthorIcon author={maker.author} />
        {AUTHOR_NAMES[maker.author]}
      </button>
    ),
  )
}
