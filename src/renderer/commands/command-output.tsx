import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { Button, plural } from '../ui'
import styles from './commands.module.css'

const FOLDED_LINES = 6
const LONGEST = 40_000

/** The end of a command's output, which unfolds. It follows new output only while it is scrolled to the end. */
export function CommandOutput({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null)
  const isAtEnd = useRef(true)
  const [isUnfolded, setIsUnfolded] = useState(false)
  const lines = text.slice(-LONGEST).trimEnd().split('\n')
  const folded = lines.length > FOLDED_LINES + 2 ? lines.length - FOLDED_LINES : 0

  useLayoutEffect(() => {
    if (box.current && isAtEnd.current) box.current.scrollTop = box.current.scrollHeight
  }, [text, isUnfolded])

  return (
    <div className={styles.output}>
      {folded > 0 && (
        <Button
          variant="ghost"
          size="sm"
          className={styles.unfold}
          aria-expanded={isUnfolded}
          data-disclosure
          onClick={() => setIsUnfolded(!isUnfolded)}
        >
          {isUnfolded ? 'Show less' : `Show ${plural(folded, 'earlier line')}`}
        </Button>
      )}
      <pre
        ref={box}
        tabIndex={0}
        role="group"
        aria-label="Output"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < 4
        }}
      >
        {lines.slice(isUnfolded ? 0 : folded).join('\n')}
      </pre>
    </div>
  )
}
