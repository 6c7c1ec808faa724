import { FileDiff, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import type { Item, Prompt } from '../../../shared/conversation'
import { runAction } from '../../actions'
import { openChanges } from '../../changes/open-changes'
import { GoBackDialog } from '../../timeline/go-back-dialog'
import { Button, CopyButton, IconButton, shortTime } from '../../ui'
import { appendToUnsent } from '../prompt/unsent-prompt'
import { urlOf } from '../prompt/images'
import { revealEnd } from '../reveal'
import styles from './rows.module.css'
import { useToggle } from './toggled'

const SHOWN_LINES = 14
const SHOWN_CHARACTERS = 2000

export function UserMessage({
  conversation,
  item,
}: {
  conversation: string
  item: Item & { kind: 'user' }
}): ReactNode {
  const [isGoingBack, setGoingBack] = useState(false)
  const [isWhole, toggle] = useToggle(item.id)
  const opening = item.text.slice(0, SHOWN_CHARACTERS).split('\n', SHOWN_LINES).join('\n')
  const isLong = opening.length < item.text.length

  function wentBack(prompt: Prompt | null): void {
    flushSync(() => setGoingBack(false))
    if (!prompt) return
    appendToUnsent(conversation, prompt)
    revealEnd()
    runAction('prompt.focus')
  }

  return (
    <article className={styles.user} aria-label="You">
      {item.images.length > 0 && (
        <div className={styles.images}>
          {item.images.map((image, index) => (
            <img key={index} src={urlOf(image)} alt={`Attached image ${index + 1}`} />
          ))}
        </div>
      )}
      <p dir="auto">{isLong && !isWhole ? `${opening}…` : item.text}</p>
      {isLong && (
        <Button
          className={styles.more}
          variant="ghost"
          size="sm"
          aria-expanded={isWhole}
          data-disclosure
          onClick={toggle}
        >
          {isWhole ? 'Show less' : 'Show all'}
        </Button>
      )}
      <div className={styles.userActions}>
        <time dateTime={item.time}>{shortTime(item.time)}</time>
        <CopyButton text={item.text} />
        {!item.parentId && (
          <IconButton
            icon={FileDiff}
            label="Changes since here"
            onClick={() => openChanges({ since: { kind: 'message', conversation, item: item.id } })}
          />
        )}
        {!item.parentId && <IconButton icon={Undo2} label="Go back to here" onClick={() => setGoingBack(true)} />}
      </div>
      {isGoingBack && (
        <GoBackDialog
          conversation={conversation}
          item={item.id}
          onClose={() => setGoingBack(false)}
          onDone={wentBack}
        />
      )}
    </article>
  )
}
