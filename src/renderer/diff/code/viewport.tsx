import { Virtualizer } from '@pierre/diffs'
import { VirtualizerContext, WorkerPoolContext } from '@pierre/diffs/react'
import { useCallback, useState, type ComponentProps, type ReactNode } from 'react'
import styles from '../diff-view.module.css'
import { highlighters } from './setup'

interface ViewportProps extends ComponentProps<'div'> {
  fill?: boolean
  /** The height to hold until the lines are drawn. */
  reserve?: number
}

/** A scrolling frame in which only the lines near the view are drawn. */
export function Viewport({ fill, reserve, children, ...rest }: ViewportProps): ReactNode {
  const [virtualizer] = useState(() => new Virtualizer({ overscrollSize: 200 }))
  const attach = useCallback(
    (node: HTMLDivElement) => {
      virtualizer.setup(node)
      return () => virtualizer.cleanUp()
    },
    [virtualizer],
  )
  return (
    <WorkerPoolContext value={highlighters}>
      <VirtualizerContext value={virtualizer}>
        <div ref={attach} className={styles.viewport} data-fill={fill || undefined} {...rest}>
          <div style={{ minHeight: reserve }}>{children}</div>
        </div>
      </VirtualizerContext>
    </WorkerPoolContext>
  )
}
