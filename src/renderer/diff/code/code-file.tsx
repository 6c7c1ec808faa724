import { File, useStableCallback } from '@pierre/diffs/react'
import { useMemo, useRef, type ReactNode } from 'react'
import { LINE_HEIGHT } from '../text-source'
import { CODE_OPTIONS, languageOf, METRICS } from './setup'
import { Viewport } from './viewport'

interface CodeFileProps {
  path: string
  text: string
  /** The lines that are marked, and scrolled to. */
  first: number
  last: number
}

/** A whole text, to read. It takes the height of its flex column. */
export default function CodeFile({ path, text, first, last }: CodeFileProps): ReactNode {
  const viewport = useRef<HTMLDivElement>(null)
  const isRevealed = useRef(false)
  const file = useMemo(() => ({ name: path, contents: text, lang: languageOf({ path }) }), [path, text])
  const selection = useMemo(() => ({ start: first, end: last }), [first, last])

  // Only the lines near the view are drawn, and wrapped ones are taller than they count, so it may take a few steps.
  const reveal = useStableCallback((host: HTMLElement) => {
    const rows = [...(host.shadowRoot?.querySelectorAll<HTMLElement>('[data-line]') ?? [])]
    const row = rows.find(({ dataset }) => Number(dataset.line) >= first) ?? rows.at(-1)
    if (!row || !viewport.current || isRevealed.current) return
    const distance = first - Number(row.dataset.line)
    isRevealed.current = distance === 0
    row.scrollIntoView({ block: 'center' })
    viewport.current.scrollBy(0, distance * LINE_HEIGHT)
  })
  const options = useMemo(
    () => ({ ...CODE_OPTIONS, onPostRender: (host: HTMLElement) => void requestAnimationFrame(() => reveal(host)) }),
    [reveal],
  )
  return (
    <Viewport ref={viewport} fill role="group" aria-label={`Text of ${path}`} tabIndex={0}>
      <div>
        <File file={file} options={options} metrics={METRICS} selectedLines={selection} />
      </div>
    </Viewport>
  )
}
