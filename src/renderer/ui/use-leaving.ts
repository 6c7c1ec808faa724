import { useEffect, useEffectEvent } from 'react'

/** Runs when a field goes from the page, as when its dialog is closed. React sends no blur then. */
export function useLeaving(onLeave: () => void): void {
  const leave = useEffectEvent(onLeave)
  useEffect(() => () => leave(), [])
}
