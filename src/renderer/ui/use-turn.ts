import pLimit from 'p-limit'
import { useEffect, useState } from 'react'
import { flushSync } from 'react-dom'

const inTurn = pLimit(1)

/** Unlike a timer, a message is neither delayed when nested nor slowed in a hidden window. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel()
  return new Promise((resolve) => {
    port1.onmessage = resolve
    port2.postMessage(null)
  }).finally(() => port1.close())
}

/**
 * Whether a costly part may be drawn yet. Parts that appear together are drawn one to a task, so that keys and
 * scrolling get through between them. A transition would not do: it commits them all at once.
 */
export function useTurn(isUrgent: boolean): boolean {
  const [isDue, setIsDue] = useState(isUrgent)
  if (isUrgent && !isDue) setIsDue(true)
  useEffect(() => {
    if (isDue) return
    let isWanted = true
    void inTurn(async () => {
      if (isWanted) await nextTask()
      if (isWanted) flushSync(() => setIsDue(true))
    })
    return () => {
      isWanted = false
    }
  }, [isDue])
  return isDue
}
