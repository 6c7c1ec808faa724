import { VirtualizedFileDiff, type FileDiff, type SelectionSide } from '@pierre/diffs'
import type { Place } from '../places'
import { drawnRows, placeOf, rowShows } from './rows'

export interface Drawn {
  host: HTMLElement
  view: FileDiff
}

/** A line, and how far below the top of the viewport it stood. */
export interface Anchor {
  place: Place
  offset: number
}

/** The rows, and then what stands under them, take a few frames to be drawn and measured. */
const SETTLING_FRAMES = 12

export const sideOf = ({ side }: Place): SelectionSide => (side === 'old' ? 'deletions' : 'additions')

export const rowAt = (host: HTMLElement, place: Place): HTMLElement | undefined =>
  drawnRows(host).find((row) => rowShows(row, place))

const viewportOf = (host: HTMLElement): Element | null => host.closest('[data-viewport]')
const offsetIn = (viewport: Element, element: Element): number =>
  element.getBoundingClientRect().top - viewport.getBoundingClientRect().top

/** A line that is not drawn yet is put where the library expects it, which has it drawn. */
export function scrollToAnchor({ host, view }: Drawn, { place, offset }: Anchor): void {
  const viewport = viewportOf(host)
  if (!viewport) return
  const row = rowAt(host, place)
  if (row) return void viewport.scrollBy(0, Math.round(offsetIn(viewport, row) - offset))
  if (!(view instanceof VirtualizedFileDiff) || view.isLineInCollapsedContext(place.line, sideOf(place))) return
  const top = view.getLinePosition(place.line, sideOf(place))?.top
  if (top !== undefined) viewport.scrollBy(0, offsetIn(viewport, host) + top - offset)
}

/** The cursor's line if it is in view, or else the first that is. None unless the text is scrolled into. */
export function anchorOf(host: HTMLElement, cursor: Place | undefined): Anchor | undefined {
  const viewport = viewportOf(host)
  if (!viewport || offsetIn(viewport, host) >= 0) return undefined
  const inView = drawnRows(host).filter((row) => {
    const offset = offsetIn(viewport, row)
    return offset >= 0 && offset < viewport.clientHeight
  })
  const row = inView.find((other) => cursor && rowShows(other, cursor)) ?? inView[0]
  return row && { place: placeOf(row), offset: offsetIn(viewport, row) }
}

/** Holds a line in its place while the text is laid out anew, and gives the function that lets go of it. */
export function holdAnchor(drawn: () => Drawn | undefined, anchor: Anchor): () => void {
  let framesLeft = SETTLING_FRAMES
  let frame = requestAnimationFrame(function hold() {
    const present = drawn()
    if (present) scrollToAnchor(present, anchor)
    if (--framesLeft > 0) frame = requestAnimationFrame(hold)
  })
  return () => cancelAnimationFrame(frame)
}
