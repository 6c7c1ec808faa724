import { VirtualizedFileDiff, type FileDiff, type FileDiffOptions, type SelectionSide } from '@pierre/diffs'
import { FileDiff as FileDiffElement, useStableCallback } from '@pierre/diffs/react'
import { Plus } from 'lucide-react'
import { useEffect, useImperativeHandle, useMemo, useRef, useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { showError } from '../../ui'
import styles from '../diff-view.module.css'
import { useLayout } from '../layout'
import { hunkHolds, placeId, type Place } from '../places'
import type { TextDiffProps } from '../text-diff-view'
import { filesOf, toMetadata } from './metadata'
import { addOldNumbers, drawnRows, drawnSlots, dressRows, hasRows, placeOf, rowShows } from './rows'
import { CODE_OPTIONS, languageOf, METRICS } from './setup'
import { Viewport } from './viewport'

const CONTEXT_STEP = 20
const sideOf = ({ side }: Place): SelectionSide => (side === 'old' ? 'deletions' : 'additions')

export default function CodeDiff(props: TextDiffProps & { identity: string; estimatedHeight: number }): ReactNode {
  const { ref, identity, path, cell, text, fill, annotated, renderBelow, pinned, struck, cursor, onPick, onComment } =
    props
  const [layout] = useLayout()
  const language = languageOf(props)
  const metadata = useMemo(() => toMetadata(text, language, identity), [text, language, identity])
  const drawn = useRef<{ host: HTMLElement; view: FileDiff }>(undefined)
  const wanted = useRef<Place>(undefined)
  const [slots, setSlots] = useState<{ host: HTMLElement; names: string[] }>()

  const revealWanted = useStableCallback(() => {
    const place = wanted.current
    if (!place || !drawn.current) return
    const { host, view } = drawn.current
    const row = drawnRows(host).find((other) => rowShows(other, place))
    if (row) {
      wanted.current = undefined
      row.scrollIntoView({ block: 'nearest' })
    } else if (view instanceof VirtualizedFileDiff && !view.isLineInCollapsedContext(place.line, sideOf(place))) {
      const top = view.getLinePosition(place.line, sideOf(place))?.top
      if (top !== undefined) host.closest(`.${styles.viewport}`)?.scrollTo({ top: top - 100 })
    }
  })

  const onPostRender = useStableCallback((host: HTMLElement, view: FileDiff, phase: string) => {
    if (phase === 'unmount' || !hasRows(host)) return
    drawn.current = { host, view }
    dressRows(host, struck ?? [])
    if (metadata.type === 'change') addOldNumbers(host)
    const names = drawnSlots(host)
    setSlots((old) => (old?.names.join() === names.join() ? old : { host, names }))
    if (wanted.current) requestAnimationFrame(revealWanted)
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

  useEffect(() => {
    wanted.current = cursor
    revealWanted()
  }, [cursor, revealWanted])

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
    const row = drawnRows(drawn.current.host).find((other) => rowShows(other, place))
    onComment?.(row ? placeOf(row) : place)
  }

  const name = cell ? `cell ${cell.index + 1} of ${path}` : path
  return (
    <Viewport
      fill={fill}
      reserve={isDrawn ? undefined : props.estimatedHeight}
      role="group"
      aria-label={`Changes to ${name}`}
      tabIndex={0}
    >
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
    </Viewport>
  )
}
