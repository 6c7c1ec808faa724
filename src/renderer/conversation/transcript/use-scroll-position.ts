import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react'
import type { VirtualizerHandle } from 'virtua'
import { getPreference, setPreference } from '../../ui'
import { onReveal } from '../reveal'
import type { Row } from './items'
import { useToggled } from './toggled'

/** How near to the end still counts as being there. */
const SLACK = 4

interface Place {
  item: string
  offset: number
}

interface Options {
  conversation: string
  rows: Row[]
  scroller: RefObject<HTMLElement | null>
  list: RefObject<VirtualizerHandle | null>
  parentOf: (item: string) => string | undefined
}

/**
 * Follows the end of the conversation while the person is there, and otherwise never moves what they see.
 * Their place is remembered for each conversation.
 */
export function useScrollPosition(options: Options): { isFollowing: boolean; rememberPlace: () => void } {
  const { conversation, rows, scroller, list, parentOf } = options
  const placeName = `scroll.${conversation}`
  const indexOf = (id: string | undefined): number => rows.findIndex(({ item }) => item.id === id)
  const [start] = useState(() => {
    const place = getPreference<Place | null>(placeName, null)
    return place && indexOf(place.item) >= 0 ? { index: indexOf(place.item), offset: place.offset } : null
  })
  const [isFollowing, setIsFollowing] = useState(start === null)
  const following = useRef(isFollowing)
  const wanted = useRef<string>(undefined)

  const follow = useEffectEvent((shouldFollow: boolean): void => {
    following.current = shouldFollow
    setIsFollowing(shouldFollow)
    if (shouldFollow) setPreference(placeName, null)
  })

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element?.firstElementChild) return
    const range = (): number => element.scrollHeight - element.clientHeight
    let last = { top: 0, range: 0 }

    const noticeMove = (): void => {
      const movedUp = last.top - element.scrollTop
      // Content that shrinks moves the position up too, by no more than it shrank.
      const shrank = Math.max(0, last.range - range())
      const isAtEnd = range() - element.scrollTop <= SLACK
      if (movedUp > shrank + 1 && !isAtEnd) follow(false)
      else if (isAtEnd && movedUp < 0) follow(true)
      last = { top: element.scrollTop, range: range() }
    }

    const keepUp = (): void => {
      noticeMove()
      if (following.current) element.scrollTop = range()
      else if (range() <= SLACK && last.top === 0 && !start) follow(true)
      last = { top: element.scrollTop, range: range() }
    }

    const listening = new AbortController()
    const { signal } = listening
    const sizes = new ResizeObserver(keepUp)
    sizes.observe(element)
    sizes.observe(element.firstElementChild)
    element.addEventListener('scroll', noticeMove, { signal })
    element.addEventListener(
      'click',
      // What the person opens stays under the pointer.
      ({ target }) => target instanceof Element && target.closest('[data-disclosure]') && follow(false),
      { signal },
    )
    if (start) list.current?.scrollToIndex(start.index, { offset: start.offset })
    else element.scrollTop = range()
    return () => {
      listening.abort()
      sizes.disconnect()
    }
  }, [scroller, list, start])

  const reveal = useEffectEvent((id: string | null): void => {
    follow(id === null)
    if (id === null) return scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
    const parent = parentOf(id)
    if (parent) useToggled.setState({ [parent]: false })
    wanted.current = indexOf(id) < 0 ? id : undefined
    if (indexOf(id) >= 0) list.current?.scrollToIndex(indexOf(id), { align: 'nearest' })
  })
  useEffect(() => onReveal((id) => reveal(id)), [])
  useEffect(() => {
    if (wanted.current && rows.some(({ item }) => item.id === wanted.current)) reveal(wanted.current)
  }, [rows])

  function rememberPlace(): void {
    if (following.current || !list.current) return
    const { scrollOffset } = list.current
    const index = list.current.findItemIndex(scrollOffset)
    const item = rows[index]?.item.id
    if (item) setPreference(placeName, { item, offset: scrollOffset - list.current.getItemOffset(index) })
  }

  return { isFollowing, rememberPlace }
}
