import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { Group, useGroupRef, type Layout } from 'react-resizable-panels'
import { getPreference, setPreference } from '../ui'
import { hidePane, showPane, type Pane } from './panes'

/** In pixels. */
export const LEAST = { conversations: 180, timeline: 240, terminal: 100, middle: 380, conversation: 160 }

interface SplitProps {
  orientation: 'horizontal' | 'vertical'
  /** The collapsible panes. One other panel, `rest`, takes what they leave. */
  open: Partial<Record<Pane, boolean>>
  rest: 'middle' | 'conversation'
  children: ReactNode
}

/** A side pane is remembered in pixels, and the terminal as a percentage of the height. */
function wantedSize(pane: Pane, whole: number): number {
  if (pane === 'terminal') return (getPreference('pane.terminal.share', 27) * whole) / 100
  return getPreference(
    `pane.${pane}.size`,
    pane === 'timeline' ? Math.min(300, whole * 0.24) : Math.min(232, whole * 0.18),
  )
}

function rememberSize(pane: Pane, share: number, whole: number): void {
  if (share === 0) return hidePane(pane)
  if (pane === 'terminal') setPreference('pane.terminal.share', share)
  else setPreference(`pane.${pane}.size`, Math.round((share * whole) / 100))
  showPane(pane)
}

/** In percentages. Where the window is too small, every open pane gives up the same part of what it can spare. */
function layoutOf({ open, rest }: Pick<SplitProps, 'open' | 'rest'>, whole: number): Layout {
  const shown = (Object.keys(open) as Pane[]).filter((pane) => open[pane])
  const spareOf = (pane: Pane): number => Math.max(0, wantedSize(pane, whole) - LEAST[pane])
  const sum = (size: (pane: Pane) => number): number => shown.reduce((total, pane) => total + size(pane), 0)
  const room = Math.max(0, whole - LEAST[rest] - sum((pane) => LEAST[pane]))
  const granted = Math.min(1, room / (sum(spareOf) || 1))
  const shareOf = (pane: Pane): number => (open[pane] ? (100 * (LEAST[pane] + granted * spareOf(pane))) / whole : 0)
  const shares = (Object.keys(open) as Pane[]).map((pane): [string, number] => [pane, shareOf(pane)])
  return { ...Object.fromEntries(shares), [rest]: Math.max(0, 100 - sum(shareOf)) }
}

/** The preferences decide the layout, and only the person's own resizing changes the preferences. */
export function Split({ orientation, open, rest, children }: SplitProps): ReactNode {
  const group = useGroupRef()
  const element = useRef<HTMLDivElement>(null)
  const shown = useRef<Layout>({})
  const panes = Object.keys(open) as Pane[]
  /** The room for panels, in pixels. */
  const [whole, setWhole] = useState((orientation === 'vertical' ? innerHeight : innerWidth) - panes.length)
  const [firstLayout] = useState(() => layoutOf({ open, rest }, whole))

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {}
      if (width > 0 && height > 0) setWhole((orientation === 'vertical' ? height : width) - panes.length)
    })
    if (element.current) sizes.observe(element.current)
    return () => sizes.disconnect()
  }, [orientation, panes.length])

  useLayoutEffect(() => {
    group.current?.setLayout(layoutOf({ open, rest }, whole))
  }, [group, open, rest, whole])

  return (
    <Group
      groupRef={group}
      elementRef={element}
      orientation={orientation}
      defaultLayout={firstLayout}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        const resized = panes.filter((pane) => isUserInteraction && layout[pane] !== shown.current[pane])
        shown.current = layout
        for (const pane of resized) rememberSize(pane, layout[pane] ?? 0, whole)
      }}
    >
      {children}
    </Group>
  )
}
