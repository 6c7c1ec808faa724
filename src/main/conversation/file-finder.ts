import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { ProjectSettings } from '../settings/types'
import { listProjectFiles } from '../tools/search/project-files'

const MOST_MATCHES = 30
const FRESH_MS = 5000
/** Matching a whole large project at once would stall the process. */
const SLICE_FILES = 4000

/** Fuzzy completion of paths. The listing is kept for as long as someone types. */
export function createFileFinder(project: { root: string; settings: ProjectSettings }): {
  find(query: string): Promise<string[]>
  forget(): void
} {
  let listing: { files: Promise<string[]>; at: number } | undefined

  return {
    forget: () => (listing = undefined),
    async find(query) {
      if (!listing || Date.now() - listing.at > FRESH_MS) listing = { files: listProjectFiles(project), at: Date.now() }
      const [files, { default: fuzzysort }] = await Promise.all([listing.files, import('fuzzysort')])
      if (!query.trim()) return files.slice(0, MOST_MATCHES)

      const best: { target: string; score: number }[] = []
      for (let start = 0; start < files.length; start += SLICE_FILES) {
        const matches = fuzzysort.go(query, files.slice(start, start + SLICE_FILES), {
          limit: MOST_MATCHES,
          threshold: 0,
        })
        best.push(...matches.map(({ target, score }) => ({ target, score })))
        await yieldToOthers()
      }
      return best
        .sort((a, b) => b.score - a.score)
        .slice(0, MOST_MATCHES)
        .map(({ target }) => target)
    },
  }
}
