// What a restore's entry says of itself. An entry counts as taken back only when all of it is.
import type { Change } from '../../history/file-state'
import { listFiles } from '../../history/listing'
import type { Origin, Timeline } from '../../history/timeline'
import { entriesOf, filterOf, type Restoring } from './recorded'

const NAMES_SHOWN = 10

export function namesOf(names: string[]): string {
  const more = names.length - NAMES_SHOWN
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** `unrestored` has the paths that were looked at, and stay otherwise than the request would have them. */
export function originOf(timeline: Timeline, request: Restoring, changes: Change[], unrestored: string[]): Origin {
  const filter = filterOf(timeline, request)
  const [restored, left] = [changes.map(({ path }) => path), new Set(unrestored)]
  const settled = request.paths && [...restored, ...request.paths.filter((path) => !left.has(path))]
  const unfinished = new Set(timeline.entriesChanging(filter, settled ? { otherThan: settled } : { anyOf: unrestored }))
  const touched = timeline.entriesChanging(filter, { anyOf: restored })
  const isWhole = unfinished.size === 0
  const inPart = {
    undid: touched.filter((id) => !unfinished.has(id)),
    partly: touched.filter((id) => unfinished.has(id)),
  }

  const files = listFiles(changes)
  const part = isWhole || !request.paths ? '' : files.length === 1 ? `${files[0]?.path} ` : `${files.length} files `
  const entries = entriesOf(timeline, request)
  if (request.kind === 'rewind') {
    const [rewoundTo = 0] = entries
    return {
      author: 'rewind',
      label: `Rewind ${part}to before #${rewoundTo}`,
      reversal: isWhole ? { rewoundTo } : inPart,
    }
  }
  const label = `Undo ${part && `${part}of `}${namesOf(entries.map((id) => `#${id}`))}`
  return { author: 'rewind', label, reversal: isWhole ? { undid: entries } : inPart }
}
