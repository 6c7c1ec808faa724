import { Virtualizer } from '@pierre/diffs'
import { VirtualizerContext, WorkerPoolContext } from '@pierre/diffs/react'
import { useCallback, useImperativeHandle, useRef, useState, type ComponentProps, type ReactNode } from 'react'
import styles from '../diff-view.module.css'
import { narrowInLeaps, OVERSCROLL } from './overscroll'
import { highlighters } from './setup'

/** A scrolling frame in which only the lines near the view are drawn. It holds one text, or a page of many. */
export function Viewport({ fill, ref, children, ...rest }: ComponentProps<'div'> & { fill?: boolean }): ReactNode {
  const [virtualizer] = useState(() => new Virtualizer({ overscrollSize: OVERSCROLL }))
  const frame = useRef<HTMLDivElement>(null)
  const attach = useCallback(
    (node: HTMLDivElement) => {
      frame.current = node
      virtualizer.setup(node)
      const stopNarrowing = narrowInLeaps(virtualizer, node)
      return () => {
        stopNarrowing()
        virtualizer.cleanUp()
      }
    },
    [virtualizer],
  )
  useImperativeHandle<HTMLDivElement | null, HTMLDivElement | null>(ref, () => frame.current, [])
  return (
    <WorkerPoolContext value={highlighters}>
      <VirtualizerContext value={virtualizer}>
        <div ref={attach} className={styles.viewport} data-viewport data-fill={fill || undefined} {...rest}>
          {children}
        </div>
      </VirtualizerContext>
    </WorkerPoolContext>
  )
}
