import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react'
import type { VirtualizerHandle } from 'virtua'
import { getPreference, setPreference } from '../../ui'
import { onReveal } from '../reveal'
import { followEnd, type EndFollower } from './follow-end'
import type { Row } from './items'
import { useToggled } from './toggled'

interface Place {
  item: string
  offset: number
}

interface Options {
  conversation: string
  rows: Row[]
  waitingCalls: ReadonlySet<string>
  scroller: RefObject<HTMLElement | null>
  list: RefObject<VirtualizerHandle | null>
  parentOf: (item: string) => string | undefined
}

/** Starts where the person left the conversation, or else follows its end, and answers `revealItem`. */
export function useScrollPosition(options: Options): { isFollowing: boolean; rememberPlace: () => void } {
  const { conversation, rows, waitingCalls, scroller, list, parentOf } = options
  const placeName = `scroll.${conversation}`
  const indexOf = (id: string | undefined): number => rows.findIndex(({ item }) => item.id === id)
  const [start] = useState(() => {
    const place = getPreference<Place | null>(placeName, null)
    return place && indexOf(place.item) >= 0 ? { index: indexOf(place.item), offset: place.offset } : null
  })
  const [isFollowing, setIsFollowing] = useState(start === null)
  const follower = useRef<EndFollower>(undefined)

  useLayoutEffect(() => {
    if (!scroller.current) return
    follower.current = followEnd(scroller.current, start === null, (follows) => {
      setIsFollowing(follows)
      if (follows) setPreference(placeName, null)
    })
    if (start) list.current?.scrollToIndex(start.index, { offset: start.offset })
    return follower.current.close
  }, [scroller, list, start, placeName])

  // A row that arrives above a waiting card must not move it. The list still has the offsets of the earlier rows.
  const earlierRows = useRef(rows)
  useLayoutEffect(() => {
    const [earlier, view] = [earlierRows.current, list.current]
    earlierRows.current = rows
    if (!view || follower.current?.isFollowing()) return
    const [first, last] = [view.scrollOffset, view.scrollOffset + view.viewportSize].map(view.findItemIndex)
    const card = earlier.slice(first, (last ?? 0) + 1).find(({ item }) => waitingCalls.has(item.id))
    if (!card) return
    const [from, to] = [earlier.indexOf(card), rows.findIndex(({ item }) => item.id === card.item.id)]
    if (to > from) view.scrollToIndex(to, { offset: view.scrollOffset - view.getItemOffset(from) })
  }, [rows, waitingCalls, list])

  /** An item to reveal that has no row yet: its sub-agent is being unfolded. */
  const wanted = useRef<string>(undefined)
  const reveal = useEffectEvent((id: string | null): void => {
    if (id === null) return follower.current?.resume()
    follower.current?.expectMove()
    const index = indexOf(id)
    const parent = parentOf(id)
    wanted.current = index < 0 ? id : undefined
    if (index >= 0) list.current?.scrollToIndex(index, { align: 'nearest' })
    else if (parent) useToggled.setState({ [parent]: false })
  })
  useEffect(() => onReveal((id) => reveal(id)), [])
  useEffect(() => {
    if (wanted.current && rows.some(({ item }) => item.id === wanted.current)) reveal(wanted.current)
  }, [rows])

  function rememberPlace(): void {
    if (!list.current || follower.current?.isFollowing()) return
    const { scrollOffset } = list.current
    const index = list.current.findItemIndex(scrollOffset)
    const item = rows[index]?.item.id
    if (item) setPreference(placeName, { item, offset: scrollOffset - list.current.getItemOffset(index) })
  }

  return { isFollowing, rememberPlace }
}
