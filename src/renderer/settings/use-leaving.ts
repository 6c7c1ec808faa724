import { useEffect, useEffectEvent } from 'react'

/** Runs when a field goes: the dialog is closed, or shows another section or file. React sends no blur then. */
export function useLeaving(onLeave: () => void): void {
  const leave = useEffectEvent(onLeave)
  useEffect(() => () => leave(), [])
}
