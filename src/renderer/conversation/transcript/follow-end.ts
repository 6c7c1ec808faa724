/** How near to the end still counts as being there. */
const SLACK = 2
/** For how long a move is put down to the gesture, or the change of size, that came before it. */
const CAUSE_MS = 400
const UPWARD_KEYS = ['ArrowUp', 'PageUp', 'Home', 'Tab']

export interface EndFollower {
  isFollowing(): boolean
  /** Scrolls to the end and follows it. */
  resume(): void
  /** The next move is on the person's behalf. */
  expectMove(): void
  close(): void
}

/**
 * Keeps a scrolling element at the end of its content while the person is there.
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
  let isScrollbarHeld = false
  let gestureAt = -Infinity
  let resizedAt = -Infinity
  let last = { top: 0, range: 0 }
  const measure = (): typeof last => ({ top: scroller.scrollTop, range: scroller.scrollHeight - scroller.clientHeight })
  const isRecent = (time: number): boolean => performance.now() - time < CAUSE_MS
  const expectMove = (): void => void (gestureAt = performance.now())

  function follow(shouldFollow: boolean): void {
    if (shouldFollow === isFollowing) return
    isFollowing = shouldFollow
    onChange(isFollowing)
  }

  function update(): void {
    const now = measure()
    if (now.range !== last.range) resizedAt = performance.now()
    // The list also moves the position itself, to make up for rows that change their size.
    const isByPerson = isScrollbarHeld || isRecent(gestureAt) || !isRecent(resizedAt)
    if (now.range - now.top <= SLACK) follow(isFollowing || !isRestoring)
    else if (now.top < last.top && isByPerson) follow(false)
    else if (isFollowing) scroller.scrollTop = now.range
    last = measure()
  }

  const sizes = new ResizeObserver(update)
  for (const element of [scroller, ...scroller.children]) sizes.observe(element)

  const listening = new AbortController()
  const options = { signal: listening.signal, passive: true }
  scroller.addEventListener('scroll', update, options)
  scroller.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && expectMove(), options)
  scroller.addEventListener('touchmove', expectMove, options)
  scroller.addEventListener('keydown', ({ key }) => UPWARD_KEYS.includes(key) && expectMove(), options)
  scroller.addEventListener('pointerdown', ({ target }) => (isScrollbarHeld = target === scroller), options)
  window.addEventListener('pointerup', () => (isScrollbarHeld = false), options)
  for (const type of ['wheel', 'pointerdown', 'keydown']) {
    scroller.addEventListener(type, () => (isRestoring = false), options)
  }
  // What the person opens stays under the pointer.
  scroller.addEventListener(
    'click',
    ({ target }) => target instanceof Element && target.closest('[data-disclosure]') && follow(false),
    options,
  )
  update()

  return {
    isFollowing: () => isFollowing,
    resume() {
      isRestoring = false
      follow(true)
      scroller.scrollTop = scroller.scrollHeight
      last = measure()
    },
    expectMove,
    close() {
      listening.abort()
      sizes.disconnect()
    },
  }
}
