/** Null stands for the end of the conversation. */
type Listener = (item: string | null) => void

const listeners = new Set<Listener>()

/** Scrolls the open conversation to an item, which mounts its row. */
export const revealItem = (id: string): void => listeners.forEach((listener) => listener(id))

/** Scrolls to the end, and follows it from then on. */
export const revealEnd = (): void => listeners.forEach((listener) => listener(null))

export function onReveal(listener: Listener): () => void {
  listeners.add(listener)
  return () => void listeners.delete(listener)
}
