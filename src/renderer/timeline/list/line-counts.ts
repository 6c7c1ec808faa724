import { createStore, type StoreApi } from 'zustand'
import type { LineCounts } from '../../../shared/diff'
import { call } from '../../core'
import { showError } from '../../ui'

const SETTLE_MS = 40
const BATCH_SIZE = 25

export interface CountsCache {
  counts: Record<number, LineCounts | null>
  /** Asks for an entry's counts, and gives the function that withdraws the request. */
  want: (id: number) => () => void
}

/** Counting lines takes a diff, so only rows that stay in sight are counted. With `path`, only that file is. */
export function createCountsCache(path: string | undefined): StoreApi<CountsCache> {
  const wanted = new Set<number>()
  let isCounting = false

  return createStore<CountsCache>((set, get) => {
    async function countWanted(): Promise<void> {
      isCounting = true
      try {
        for (;;) {
          await new Promise((resolve) => setTimeout(resolve, SETTLE_MS))
          const ids = [...wanted].filter((id) => get().counts[id] === undefined).slice(0, BATCH_SIZE)
          if (ids.length === 0) return
          const counted = await call('timeline.counts', { ids, path })
          set({ counts: { ...get().counts, ...Object.fromEntries(ids.map((id) => [id, counted[id] ?? null])) } })
        }
      } finally {
        isCounting = false
      }
    }

    return {
      counts: {},
      want(id) {
        wanted.add(id)
        if (!isCounting) countWanted().catch(showError)
        return () => wanted.delete(id)
      },
    }
  })
}
