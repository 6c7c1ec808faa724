import { ChevronRight, Lightbulb } from 'lucide-react'
import type { ReactNode } from 'react'
import { Markdown } from '../markdown/markdown'
import styles from './rows.module.css'
import { useToggle } from './toggled'

/** Up to this length it is a note between tool calls, and is shown whole. */
const NOTE_LENGTH = 320

export function Thinking({ id, text }: { id: string; text: string }): ReactNode {
  const [isOpen, toggle] = useToggle(id)
  if (text.length <= NOTE_LENGTH) return <Markdown className={styles.note} text={text} />

  const [opening] = text.slice(0, NOTE_LENGTH).trim().replaceAll(/[*`#]/g, '').split('\n')
  return (
    <>
      <button className={styles.line} aria-expanded={isOpen} data-disclosure onClick={toggle}>
        <Lightbulb />
        <span className={styles.verb}>Thinking</span>
        {!isOpen && <span className={`${styles.aside} truncate`}>{opening}</span>}
        <ChevronRight className={styles.chevron} />
      </button>
      {isOpen && <Markdown className={styles.thoughts} text={text} />}
    </>
  )
}
