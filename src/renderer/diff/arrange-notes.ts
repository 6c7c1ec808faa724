import type { DiffNote, FileDiff } from '../../shared/diff'
import { hunkHolds } from './places'

type LineNote = DiffNote & { line: number }

/** A line far down may never be scrolled to, so these kinds are also announced on top. */
const GRAVE_KINDS = [
  ['secret', 'A likely secret'],
  ['hidden-characters', 'Hidden characters'],
] as const

const list = new Intl.ListFormat('en')

export function arrangeNotes({ notes, body }: FileDiff): { onTop: DiffNote[]; onLines: LineNote[] } {
  const hunks = body.kind === 'text' ? body.hunks : []
  const isOnLine = (note: DiffNote): note is LineNote => {
    const { kind, line } = note
    return kind !== 'line-ends' && line !== undefined && hunks.some((hunk) => hunkHolds(hunk, { side: 'new', line }))
  }
  const onLines = notes.filter(isOnLine)
  const announcements = GRAVE_KINDS.flatMap(([kind, what]) => {
    const lines = [...new Set(onLines.filter((note) => note.kind === kind).map((note) => String(note.line)))]
    if (lines.length === 0) return []
    return [{ kind, message: `${what} on ${lines.length === 1 ? 'line' : 'lines'} ${list.format(lines)}.` }]
  })
  return { onTop: [...announcements, ...notes.filter((note) => !isOnLine(note))], onLines }
}
