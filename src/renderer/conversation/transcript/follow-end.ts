/** How near to the end still counts as being there. */
const SLACK = 2

export interface EndFollower {
  isFollowing(): boolean
  /** Scrolls to the end and follows it. */
  resume(): void
  close(): void
}

/**
 * Keeps a scrolling element at the end of its only child while the person is there.
 * Once they move away, it does not touch the position until they are back.
 */
export function followEnd(
  scroller: HTMLElement,
  fromStart: boolean,
  onChange: (isFollowing: boolean) => void,
): EndFollower {
  let isFollowing = fromStart
  // While a remembered place is restored, rows are still being measured and "the end" means nothing.
  let isRestoring = !fromStart
  let last = { top: 0, range: 0 }
  const measure = (): typeof last => ({ top: scroller.scrollTop, range: scroller.scrollHeight - scroller.clientHeight })

  function follow(shouldFollow: boolean): void {
    if (shouldFollow === isFollowing) return
    isFollowing = shouldFollow
    onChange(isFollowing)
  }

  function noticeMove(): void {
    const now = measure()
    // Content that shrinks moves the position up too, but by no more than it shrank.
    const movedUp = last.top - now.top > Math.max(0, last.range - now.range) + 1
    if (now.range - now.top <= SLACK) follow(isFollowing || !isRestoring)
    else if (movedUp) follow(false)
    last = now
  }

  function keepUp(): void {
    if (!isFollowing) return
    scroller.scrollTop = scroller.scrollHeight
    last = measure()
  }

  const sizes = new ResizeObserver(() => {
    noticeMove()
    keepUp()
  })
  for (const element of [scroller, ...scroller.children]) sizes.observe(element)

  const listening = new AbortController()
  const options = { signal: listening.signal, passive: true }
  scroller.addEventListener('scroll', noticeMove, options)
  for (const type of ['wheel', 'pointerdown', 'keydown']) {
    scroller.addEventListener(type, () => (isRestoring = false), options)
  }
  // What the person opens stays under the pointer.
  scroller.addEventListener(
    'click',
    ({ target }) => target instanceof Element && target.closest('[data-disclosure]') && follow(false),
    options,
  )
  keepUp()

  return {
    isFollowing: () => isFollowing,
    resume() {
      isRestoring = false
      follow(true)
      keepUp()
    },
    close() {
      listening.abort()
      sizes.disconnect()
    },
  }
}
