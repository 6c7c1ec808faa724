// Who made a difference, read from the file's versions on the timeline.
import type { Maker } from '../../shared/changes'
import { hunksIn, type FileDiff } from '../../shared/diff'
import { hashesIn, isSameState, type FileState } from '../history/file-state'
import type { RecordedChange } from '../history/timeline'
import type { Differ } from '../text/diff/differ'
import type { Workspace } from '../workspace/types'
import { loadState, type ComparedFile, type Sides } from './compared-file'

const MOST_STEPS = 60
const MOST_BYTES = 16 * 1024 * 1024
const LONGEST_LABEL = 200

type History = Pick<Workspace, 'timeline' | 'contents'>

const sizeOf = (state: FileState): number => (state?.kind === 'file' ? state.size : 0)

/** Newest first, through its moves. */
function stepsOf({ timeline }: History, { row, firstEntry }: ComparedFile): RecordedChange[] {
  const changesAt = (path: string): RecordedChange[] => [...timeline.changes({ from: firstEntry, paths: [path] })]
  // The timeline has a move with an edit, made by another program, as a deletion and an addition.
  const originOf = ({ path, before, movedFrom }: RecordedChange): string | undefined =>
    movedFrom ?? (path === row.path && !before ? row.movedFrom : undefined)

  const steps: RecordedChange[] = []
  for (let path = row.path, end = Infinity; steps.length < MOST_STEPS;) {
    const own = changesAt(path).filter(({ entry }) => entry < end)
    const move = own.findLast(originOf)
    const movedFrom = move && originOf(move)
    steps.push(...own.filter(({ entry }) => entry > (move?.entry ?? 0)).reverse())
    if (!move || movedFrom === undefined) break
    const left = changesAt(movedFrom).findLast(({ entry, after }) => !after && (!move.movedFrom || entry <= move.entry))
    steps.push({ ...move, movedFrom, before: left?.before ?? move.after })
    path = movedFrom
    end = Math.min(move.entry, left?.entry ?? Infinity)
  }
  return steps.slice(0, MOST_STEPS)
}

/** For a change with no lines: all steps since the file was last as in the base. */
function stepsSinceBase(steps: RecordedChange[], { base }: Partial<Sides>): number[] {
  const first = steps.findIndex(({ before, movedFrom }) => base && !movedFrom && isSameState(before, base.state))
  if (first >= 0) return [...Array(first + 1).keys()]
  return base ? [...Array(steps.length + 1).keys()] : steps.length > 0 ? [0] : [steps.length]
}

/** Of the whole file, and of each hunk in the diff's order. Each list is oldest first. */
export async function makersOf(
  history: History,
  differ: Differ,
  { file, sides, diff }: { file: ComparedFile; sides?: Sides; diff: FileDiff },
): Promise<{ ofFile: Maker[]; ofHunks: Maker[][] }> {
  const { timeline, contents } = history
  const all = stepsOf(history, file)
  let bytesLeft = MOST_BYTES
  const end = all.findIndex(
    ({ before }) => (bytesLeft -= sizeOf(before)) < 0 || !hashesIn([before]).every(contents.has),
  )
  const steps = end < 0 ? all : all.slice(0, end)

  function named(ages: number[]): Maker[] {
    return [...new Set(ages)]
      .sort((a, b) => b - a)
      .map((age) => {
        const step = steps[age]
        if (!step) return { author: 'earlier' }
        const { id, author, label } = timeline.entry(step.entry, 0)
        return { author, entry: id, label: label.slice(0, LONGEST_LABEL) }
      })
  }

  const hunks = hunksIn(diff)
  const moves = diff.movedFrom ? steps.flatMap(({ movedFrom }, age) => (movedFrom === diff.movedFrom ? [age] : [])) : []
  if (!sides || diff.body.kind !== 'text' || hunks.length === 0) {
    const ofFile = named(moves.length > 0 && hunks.length === 0 ? moves : stepsSinceBase(steps, sides ?? {}))
    return { ofFile, ofHunks: hunks.map(() => []) }
  }
  const older = await Promise.all(steps.map(({ before, path }) => loadState(contents.read, before, path)))
  const ages = await differ.versionsBehindHunks({
    base: sides.base.bytes ?? null,
    versions: [sides.present, ...older].map(({ bytes }) => bytes ?? null),
    hunks: hunks.map(({ oldStart, oldLines }) => ({ oldStart, oldLines })),
  })
  return { ofFile: named([...moves, ...ages.flat()]), ofHunks: ages.map(named) }
}
