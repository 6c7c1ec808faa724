import { createStore, type StoreApi } from 'zustand'
import type { CommandInput, CommandOutput } from '../../../shared/contract'
import type { EntrySummary } from '../../../shared/timeline'

const PAGE_SIZE = 500

type ListInput = CommandInput<'timeline.list'>
export type Filter = Pick<ListInput, 'authors' | 'path' | 'exact'>

export interface Feed {
  /** Newest first, with no gap. Undefined until the first page arrives. */
  entries: EntrySummary[] | undefined
  /** The filter that `entries` passed. */
  shownFilter: Filter
  hasMore: boolean
  error: string | undefined
  /** The last change added entries at the top. */
  grewAtTop: boolean
  /** Starts again from the newest entry; with the same filter, as far down as before. */
  load: (filter: Filter) => Promise<void>
  loadOlder: () => Promise<void>
  loadNewer: () => Promise<void>
}

/** The loaded part of the timeline. Only the core can tell whether a new entry passes the filter, so it is asked. */
export function createFeed(list: (input: ListInput) => Promise<CommandOutput<'timeline.list'>>): StoreApi<Feed> {
  let filter: Filter = {}
  let queue = Promise.resolve()
  const waiting = new Set<() => Promise<Partial<Feed>>>()

  return createStore<Feed>((set, get) => {
    /** One request at a time, and a burst of the same one costs at most two. */
    function enqueue(step: () => Promise<Partial<Feed>>): Promise<void> {
      if (waiting.has(step)) return queue
      waiting.add(step)
      queue = queue.then(async () => {
        waiting.delete(step)
        const asked = filter
        const change = await step().then(
          (loaded) => ({ ...loaded, error: undefined }),
          (error: Error) => ({ error: error.message }),
        )
        if (asked === filter) set(change)
      })
      return queue
    }

    async function first(): Promise<Partial<Feed>> {
      const asked = filter
      const depth = get().shownFilter === asked ? (get().entries?.length ?? 0) : 0
      const entries: EntrySummary[] = []
      for (;;) {
        const { hasMore, entries: page } = await list({ ...asked, limit: PAGE_SIZE, before: entries.at(-1)?.id })
        entries.push(...page)
        if (!hasMore || entries.length >= depth) return { entries, hasMore, shownFilter: asked, grewAtTop: false }
      }
    }

    async function older(): Promise<Partial<Feed>> {
      const { entries, shownFilter, hasMore } = get()
      if (!entries || shownFilter !== filter) return first()
      if (!hasMore) return {}
      const page = await list({ ...filter, limit: PAGE_SIZE, before: entries.at(-1)?.id })
      return { entries: [...entries, ...page.entries], hasMore: page.hasMore, grewAtTop: false }
    }

    async function newer(): Promise<Partial<Feed>> {
      const { entries, shownFilter } = get()
      const newest = entries?.[0]?.id
      if (!entries || newest === undefined || shownFilter !== filter) return first()
      const fresh: EntrySummary[] = []
      for (let limit = 20; ; limit = PAGE_SIZE) {
        const page = await list({ ...filter, limit, before: fresh.at(-1)?.id })
        const unseen = page.entries.filter((entry) => entry.id > newest)
        fresh.push(...unseen)
        if (!page.hasMore || unseen.length < page.entries.length) break
      }
      const oldest = fresh.at(-1)
      if (!oldest) return {}
      // An entry that has grown replaces what it was.
      const standing = entries.filter(({ id }) => id < (oldest.firstId ?? oldest.id))
      return { entries: [...fresh, ...standing], grewAtTop: true }
    }

    return {
      entries: undefined,
      shownFilter: filter,
      hasMore: false,
      error: undefined,
      grewAtTop: false,
      load(next) {
        filter = next
        return enqueue(first)
      },
      loadOlder: () => enqueue(older),
      loadNewer: () => enqueue(newer),
    }
  })
}
