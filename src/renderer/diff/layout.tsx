import { Columns2, Rows2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton, usePreference } from '../ui'

export type Layout = 'unified' | 'split'

/** One choice for every diff, remembered between runs. */
export function useLayout(): [Layout, toggle: () => void] {
  const [layout, setLayout] = usePreference<Layout>('diff.layout', 'unified')
  return [layout, () => setLayout(layout === 'split' ? 'unified' : 'split')]
}

export function LayoutButton({ keys }: { keys?: string }): ReactNode {
  const [layout, toggle] = useLayout()
  return layout === 'split' ? (
    <IconButton icon={Rows2} label="Unified view" keys={keys} onClick={toggle} />
  ) : (
    <IconButton icon={Columns2} label="Split view" keys={keys} onClick={toggle} />
  )
}
