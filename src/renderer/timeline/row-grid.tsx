import { useEffect, useEffectEvent, useId, useRef, useState } from 'react'
import type { FocusEvent, KeyboardEvent, MouseEvent, ReactNode } from 'react'
import { VList, type VListHandle } from 'virtua'
import styles from './row-grid.module.css'

interface RowGridProps<Item> {
  label: string
  items: Item[]
  keyOf: (item: Item) => string
  rowHeight: number
  activeKey: string | undefined
  onActivate: (item: Item) => void
  /** The keyboard passes over headings. */
  isHeading?: (item: Item) => boolean
  onClick?: (item: Item, event: MouseEvent) => void
  /** What single keys do to the active row, by `KeyboardEvent.key`. */
  keys?: Record<string, (item: Item) => void>
  /** The items last grew at the top. Whoever has scrolled down keeps their place. */
  grewAtTop?: boolean
  onNearEnd?: () => void
  autoFocus?: boolean
  children: (item: Item) => ReactNode
}

const ROWS_AHEAD = 100

/** A virtualised list that is one tab stop. The focus stays on the list, so rows can unmount without losing it. */
export function RowGrid<Item>(props: RowGridProps<Item>): ReactNode {
  const { label, items, keyOf, rowHeight, activeKey, onActivate, isHeading, onClick, keys, children } = props
  const id = useId()
  const list = useRef<VListHandle>(null)
  const [isScrolled, setIsScrolled] = useState(false)
  const active = activeKey === undefined ? -1 : items.findIndex((item) => keyOf(item) === activeKey)

  const start = useEffectEvent(() => {
    if (props.autoFocus) document.getElementById(id)?.focus()
    if (active > 0) list.current?.scrollToIndex(active, { align: 'nearest' })
  })
  useEffect(() => start(), [])

  function moveTo(index: number, direction: 1 | -1): void {
    const bounded = Math.min(Math.max(index, 0), items.length - 1)
    const isStop = (item: Item, at: number): boolean => (at - bounded) * direction >= 0 && !isHeading?.(item)
    const target = direction === 1 ? items.findIndex(isStop) : items.findLastIndex(isStop)
    const item = items[target]
    if (item !== undefined) {
      onActivate(item)
      list.current?.scrollToIndex(index <= 0 ? 0 : target, { align: 'nearest' })
    } else if (direction === -1) moveTo(0, 1)
  }

  /** Entered by keyboard, the list starts on its first row in view, so that Enter has something to open. */
  function onFocus({ target, currentTarget }: FocusEvent): void {
    if (active >= 0 || target !== currentTarget || !target.matches(':focus-visible')) return
    const top = list.current?.findItemIndex(list.current.scrollOffset) ?? 0
    const first = items.find((item, index) => index >= top && !isHeading?.(item))
    if (first !== undefined) onActivate(first)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return
    const page = Math.floor((list.current?.viewportSize ?? 0) / rowHeight)
    const moves: Record<string, () => void> = {
      ArrowDown: () => moveTo(active + 1, 1),
      ArrowUp: () => moveTo(active - 1, -1),
      PageDown: () => moveTo(active + page, 1),
      PageUp: () => moveTo(active - page, -1),
      Home: () => moveTo(0, 1),
      End: () => moveTo(items.length - 1, -1),
    }
    const [move, act, item] = [moves[event.key], keys?.[event.key], items[active]]
    if (move) move()
    else if (act && item !== undefined) act(item)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  function onScroll(offset: number): void {
    setIsScrolled(offset > 0)
    if (list.current && list.current.findItemIndex(offset) > items.length - ROWS_AHEAD) props.onNearEnd?.()
  }

  return (
    <VList
      ref={list}
      id={id}
      className={styles.grid}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={items.length}
      aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
      data={items}
      itemSize={rowHeight}
      keepMounted={active >= 0 ? [active] : undefined}
      shift={props.grewAtTop && isScrolled}
      data-virtual-rows
      onFocus={onFocus}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      {(item, index) => (
        <div
          key={keyOf(item)}
          id={`${id}-${index}`}
          className={isHeading?.(item) ? undefined : styles.row}
          role="row"
          aria-rowindex={index + 1}
          aria-selected={isHeading?.(item) ? undefined : index === active}
          onMouseDown={(event) => {
            event.preventDefault()
            document.getElementById(id)?.focus({ preventScroll: true })
            if (!isHeading?.(item)) onActivate(item)
          }}
          onClick={(event) => {
            const isOnControl = event.target instanceof Element && event.target.closest('button, label')
            if (!isOnControl) onClick?.(item, event)
          }}
        >
          <div role="gridcell">{children(item)}</div>
        </div>
      )}
    </VList>
  )
}
