import type { ReactNode } from 'react'
import styles from './commands.module.css'

/** Control and format characters, but for tab and line feed: they can hide or reorder what is drawn. */
const HIDDEN = /([^\P{Cc}\t\n]|\p{Cf})/u

const nameOf = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`

/** Text that the person must be able to judge, with every invisible character spelled out. */
export function ExactText({ text }: { text: string }): ReactNode {
  return text.split(HIDDEN).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <mark key={index} className={styles.hidden}>
        {nameOf(piece)}
      </mark>
    ),
  )
}
