import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_MS = 15

/** Awaited in a long loop, it lets the thread's other work run every few milliseconds. */
export function createYielder(): () => Promise<void> {
  let sliceStart = performance.now()
  return async () => {
    if (performance.now() - sliceStart < SLICE_MS) return
    await nextTurn()
    sliceStart = performance.now()
  }
}

export function* batchesOf<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}
