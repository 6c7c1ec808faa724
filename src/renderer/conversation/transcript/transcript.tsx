import { ArrowDown } from 'lucide-react'
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import type { ConversationSummary, Item } from '../../../shared/conversation'
import { useProposals } from '../../review/state/store'
import { Button, ErrorState, LoadingState } from '../../ui'
import { prepareMarkdown } from '../markdown/markdown'
import { revealEnd } from '../reveal'
import { ActivityLine } from './activity-line'
import { ItemRow } from './item-row'
import { presentStepOf, rowsOf, turnEndsOf } from './items'
import { keepClick } from './keep-click'
import { useToggled } from './toggled'
import styles from './transcript.module.css'
import { useItems } from './use-items'
import { useScrollPosition } from './use-scroll-position'

function Rows({ summary, items }: { summary: ConversationSummary; items: Item[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const list = useRef<VirtualizerHandle>(null)
  const toggled = useToggled()
  const waiting = useProposals(summary.id, ({ status }) => status === 'waiting')
  const waitingCalls = useMemo(() => new Set(waiting.map(({ callId }) => callId)), [waiting])
  const rows = useMemo(() => rowsOf(items, (id) => toggled[id] ?? false, waitingCalls), [items, toggled, waitingCalls])
  const { isFollowing, rememberPlace } = useScrollPosition({
    conversation: summary.id,
    rows,
    waitingCalls,
    scroller,
    list,
    parentOf: (id) => items.find((item) => item.id === id)?.parentId,
  })

  // The row that last had the focus stays mounted, and with it a half-typed comment or an open dialog.
  const [focused, setFocused] = useState<string>()
  const focusedIndex = rows.findIndex(({ item }) => item.id === focused)
  const isIdle = summary.activity.kind === 'idle'
  const turnEnds = useMemo(() => turnEndsOf(rows, isIdle), [rows, isIdle])
  const lastSaid = rows.findLast(({ item }) => item.kind !== 'notice')?.item

  return (
    <div className={styles.transcript}>
      <div ref={scroller} className={styles.scroller} role="region" aria-label="Transcript" tabIndex={0}>
        <div className={styles.content} data-virtual-rows onPointerDown={keepClick}>
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            bufferSize={600}
            keepMounted={focusedIndex < 0 ? undefined : [focusedIndex]}
            onScrollEnd={rememberPlace}
          >
            {({ item, depth }) => (
              <ItemRow
                key={item.id}
                conversation={summary.id}
                item={item}
                depth={depth}
                endsIdleTurn={isIdle && item === lastSaid}
                endsTurnOf={turnEnds.get(item.id)?.message}
                nextTurn={turnEnds.get(item.id)?.next}
                onFocus={setFocused}
              />
            )}
          </Virtualizer>
          <ActivityLine summary={summary} step={presentStepOf(items)} />
        </div>
      </div>
      {!isFollowing && (
        <Button className={styles.jump} size="sm" icon={ArrowDown} onClick={revealEnd}>
          Jump to the latest
          {summary.waiting > 0 && <span className={styles.waiting} title="A decision waits" aria-hidden />}
        </Button>
      )}
    </div>
  )
}

export function Transcript({ summary, empty }: { summary: ConversationSummary; empty: ReactNode }): ReactNode {
  const { items, error, reload } = useItems(summary.id)
  useEffect(prepareMarkdown, [])
  if (error) return <ErrorState title="This conversation could not be opened" message={error} onRetry={reload} />
  if (!items) return <LoadingState />
  if (items.length === 0 && summary.activity.kind === 'idle') return empty
  return <Rows summary={summary} items={items} />
}
