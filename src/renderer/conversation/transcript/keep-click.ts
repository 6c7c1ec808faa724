import type { PointerEvent } from 'react'

/** How far a hand may stray, in pixels, without meaning to leave the button. */
const TREMOR = 4

/** Rows move as they load and stream. A button that slides from under a still pointer keeps its click. */
export function keepClick({ target, pointerId, clientX, clientY }: PointerEvent): void {
  const button = target instanceof Element && target.closest<HTMLElement>('button:enabled:not([aria-haspopup])')
  if (!button) return
  button.setPointerCapture(pointerId)
  const pressed = new AbortController()
  const { signal } = pressed
  button.addEventListener('lostpointercapture', () => pressed.abort(), { signal })
  button.addEventListener(
    'pointermove',
    (move) =>
      Math.hypot(move.clientX - clientX, move.clientY - clientY) > TREMOR && button.releasePointerCapture(pointerId),
    { signal },
  )
}
