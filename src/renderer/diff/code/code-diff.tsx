import type { FileDiff, FileDiffOptions, SelectionSide } from '@pierre/diffs'
import { FileDiff as FileDiffElement, useStableCallback, useVirtualizer } from '@pierre/diffs/react'
import { Plus } from 'lucide-react'
import {
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
  type RefObject,
} from 'react'
import { createPortal } from 'react-dom'
import type { TextDiff } from '../../../shared/diff'
import { showError, useTurn } from '../../ui'
import styles from '../diff-view.module.css'
import { useLayout } from '../layout'
import { hunkHolds, placeId, type Place } from '../places'
import type { TextDiffProps } from '../text-source'
import { filesOf, toMetadata } from './metadata'
import { addOldNumbers, drawnRows, drawnSlots, dressRows, hasRows, placeOf, rowShows } from './rows'
import { anchorOf, holdAnchor, rowAt, scrollToAnchor, sideOf, type Anchor, type Drawn } from './scrolling'
import { CODE_OPTIONS, languageOf, METRICS } from './setup'
import { Viewport } from './viewport'

const CONTEXT_STEP = 20
const ROOM_ABOVE_CURSOR = 100

const identities = new WeakMap<TextDiff, string>()
/** A view that is scrolled away and back, or drawn anew, must not jump to a cursor that was placed long before. */
const revealed = new WeakSet<Place>()

function identityOf(text: TextDiff): string {
  const identity = identities.get(text) ?? crypto.randomUUID()
  identities.set(text, identity)
  return identity
}

type CodeDiffProps = TextDiffProps & { estimatedHeight: number }

/** On a page of many files it scrolls with the page. Anywhere else it has a frame of its own. */
export default function CodeDiff(props: CodeDiffProps): ReactNode {
  const { path, cell, text, fill } = props
  const isOnPage = useVirtualizer() !== undefined
  const anchorRef = useRef<Anchor>(undefined)
  const identity = identityOf(text)
  const isDue = useTurn(!isOnPage || props.cursor !== undefined)
  const group = { role: 'group', 'aria-label': `Changes to ${cell ? `cell ${cell.index + 1} of ${path}` : path}` }
  const lines = (
    <div style={{ minHeight: isDue ? undefined : props.estimatedHeight }}>
      {/* A reused view would go on showing the old lines until the new ones are coloured. */}
      {isDue && <Lines key={identity} {...props} {...{ identity, anchorRef }} />}
    </div>
  )
  return isOnPage ? (
    <div className={styles.onPage} {...group}>
      {lines}
    </div>
  ) : (
    <Viewport fill={fill} tabIndex={0} {...group}>
      {lines}
    </Viewport>
  )
}

function Lines(props: CodeDiffProps & { identity: string; anchorRef: RefObject<Anchor | undefined> }): ReactNode {
  const { ref, identity, anchorRef, text, annotated, renderBelow, pinned, struck, cursor, onPick, onComment } = props
  const [layout] = useLayout()
  const language = languageOf(props)
  const metadata = useMemo(() => toMetadata(text, language, identity), [text, language, identity])
  const drawn = useRef<Drawn>(undefined)
  const frame = useRef<HTMLDivElement>(null)
  const releaseAnchor = useRef<() => void>(undefined)
  const [slots, setSlots] = useState<{ host: HTMLElement; names: string[] }>()

  const revealCursor = useStableCallback(() => {
    if (!cursor || revealed.has(cursor)) return
    releaseAnchor.current?.()
    if (!drawn.current) return void frame.current?.scrollIntoView({ block: 'nearest' })
    const row = rowAt(drawn.current.host, cursor)
    if (!row) return scrollToAnchor(drawn.current, { place: cursor, offset: ROOM_ABOVE_CURSOR })
    revealed.add(cursor)
    row.scrollIntoView({ block: 'nearest' })
  })

  const takeAnchor = useStableCallback(() => {
    releaseAnchor.current?.()
    anchorRef.current = drawn.current && anchorOf(drawn.current.host, cursor)
    // What stands under the lines is about to be drawn anew, and the focus would fall to the page.
    if (frame.current?.contains(document.activeElement)) {
      frame.current.closest<HTMLElement>('[data-viewport]')?.focus({ preventScroll: true })
    }
  })
  useLayoutEffect(() => {
    releaseAnchor.current = anchorRef.current && holdAnchor(() => drawn.current, anchorRef.current)
    return takeAnchor
  }, [layout, anchorRef, takeAnchor])

  const onPostRender = useStableCallback((host: HTMLElement, view: FileDiff, phase: string) => {
    if (phase === 'unmount' || !hasRows(host)) return
    drawn.current = { host, view }
    dressRows(host, struck ?? [])
    if (metadata.type === 'change') addOldNumbers(host)
    const names = drawnSlots(host)
    setSlots((old) => (old?.names.join() === names.join() ? old : { host, names }))
    if (cursor && !revealed.has(cursor)) requestAnimationFrame(revealCursor)
  })
  const onLineClick = useStableCallback(({ lineElement }: { lineElement: HTMLElement }) =>
    onPick?.(placeOf(lineElement)),
  )

  const isInteractive = onComment !== undefined
  const options = useMemo<FileDiffOptions<undefined, undefined>>(
    () => ({
      ...CODE_OPTIONS,
      diffStyle: layout,
      diffIndicators: 'classic',
      hunkSeparators: 'line-info-basic',
      expansionLineCount: CONTEXT_STEP,
      loadDiffFiles: text.hunksOnly ? undefined : () => Promise.resolve(filesOf(text)),
      enableGutterUtility: isInteractive,
      onLineNumberClick: isInteractive ? onLineClick : undefined,
      onPostRender,
    }),
    [layout, text, isInteractive, onLineClick, onPostRender],
  )
  const annotations = useMemo(
    () => [
      ...new Map(annotated?.map((place) => [placeId(place), { side: sideOf(place), lineNumber: place.line }])).values(),
    ],
    [annotated],
  )
  const selection = useMemo(
    () => (cursor ? { start: cursor.line, end: cursor.line, side: sideOf(cursor) } : null),
    [cursor],
  )

  useEffect(() => {
    if (drawn.current) dressRows(drawn.current.host, struck ?? [])
  }, [struck])

  const isDrawn = slots !== undefined
  useEffect(() => {
    const view = drawn.current?.view
    const folded = [...(pinned ?? []), ...(cursor ? [cursor] : [])].filter(
      (place) => !text.hunks.some((hunk) => hunkHolds(hunk, place)),
    )
    if (!view || folded.length === 0 || text.hunksOnly) return
    // It is the library's one public way to load the whole text of a diff that was parsed from its hunks alone.
    view
      .prepareForEditing()
      .then(() => folded.forEach((place) => view.revealLine(place.line, sideOf(place))), showError)
  }, [pinned, cursor, text, isDrawn])

  useEffect(() => revealCursor(), [cursor, revealCursor])

  useImperativeHandle(ref, () => ({
    neighbour(place, step) {
      const rows = drawn.current ? drawnRows(drawn.current.host) : []
      const index = place ? rows.findIndex((row) => rowShows(row, place)) : -1
      const row = rows[index < 0 ? 0 : index + step]
      return row && placeOf(row)
    },
    expandAround(hunkIndex) {
      drawn.current?.view.expandHunk(hunkIndex, 'down')
      drawn.current?.view.expandHunk(hunkIndex + 1, 'up')
    },
  }))

  function commentOn(hovered: { side: SelectionSide; lineNumber: number } | undefined): void {
    if (!hovered || !drawn.current) return
    const place: Place = { side: hovered.side === 'deletions' ? 'old' : 'new', line: hovered.lineNumber }
    const row = rowAt(drawn.current.host, place)
    onComment?.(row ? placeOf(row) : place)
  }

  return (
    <div ref={frame} style={{ minHeight: isDrawn ? undefined : props.estimatedHeight }}>
      <FileDiffElement
        fileDiff={metadata}
        options={options}
        metrics={METRICS}
        lineAnnotations={annotations}
        selectedLines={selection}
        renderGutterUtility={
          onComment &&
          ((getHovered) => (
            <button
              type="button"
              className={styles.addComment}
              aria-label="Comment on this line"
              tabIndex={-1}
              onClick={() => commentOn(getHovered())}
            >
              <Plus />
            </button>
          ))
        }
      />
      {/* The library would render every annotation of a huge diff. These are just the ones that it has a slot for. */}
      {slots &&
        createPortal(
          slots.names.map((slot) => {
            const [, side, line] = slot.split('-')
            return (
              <div key={slot} slot={slot} className={styles.below}>
                {renderBelow?.({ side: side === 'deletions' ? 'old' : 'new', line: Number(line) })}
              </div>
            )
          }),
          slots.host,
        )}
    </div>
  )
}
