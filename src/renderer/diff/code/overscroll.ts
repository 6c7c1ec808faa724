import type { Virtualizer } from '@pierre/diffs'

/** In pixels, how far beyond the view lines are drawn, so that ordinary scrolling never shows a gap. */
export const OVERSCROLL = 200
const OVERSCROLL_IN_LEAPS = 20
const REST_MS = 100

/**
 * While each frame scrolls past all that was drawn, the lines around the view would never be seen, and are half of the
 * work. They are left out until the scrolling slows. Gives the function that stops this.
 */
export function narrowInLeaps(virtualizer: Virtualizer, frame: HTMLElement): () => void {
  let lastTop = 0
  let resting: number | undefined

  function widen(): void {
    virtualizer.config.overscrollSize = OVERSCROLL
    // The library has no call that only makes it look at the view again.
    frame.dispatchEvent(new Event('scroll'))
  }

  function onScroll(): void {
    const isLeap = Math.abs(frame.scrollTop - lastTop) > frame.clientHeight + OVERSCROLL
    lastTop = frame.scrollTop
    if (!isLeap) return
    virtualizer.config.overscrollSize = OVERSCROLL_IN_LEAPS
    clearTimeout(resting)
    resting = window.setTimeout(widen, REST_MS)
  }

  frame.addEventListener('scroll', onScroll, { passive: true })
  return () => {
    frame.removeEventListener('scroll', onScroll)
    clearTimeout(resting)
  }
}
