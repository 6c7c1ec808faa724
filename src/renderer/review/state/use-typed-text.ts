import { useRef, useState } from 'react'
import { inOrder } from './commands'

/** As the contract has it. */
export const LONGEST_TEXT = 100_000

/**
 * The value of a field whose text the core keeps. Each key is queued at once, so a decision comes after it, and keys
 * that wait together are sent as one. What was typed is shown until the core has it.
 */
export function useTypedText(
  review: string,
  stored: string,
  save: (text: string) => Promise<void>,
): [string, (text: string) => void] {
  const [typed, setTyped] = useState<string>()
  const unsent = useRef<string>(undefined)

  function type(text: string): void {
    setTyped(text)
    unsent.current = text
    void inOrder(review, async () => {
      const latest = unsent.current
      if (latest === undefined) return
      unsent.current = undefined
      await save(latest)
      if (unsent.current === undefined) setTyped(undefined)
    })
  }
  return [typed ?? stored, type]
}
