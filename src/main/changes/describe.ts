import type { ChangedDiff, Staging } from '../../shared/changes'
import { hunksIn, type FileDiff, type Hunk } from '../../shared/diff'
import { isSameState } from '../history/file-state'
import type { Differ } from '../text/diff/differ'
import { overlap } from '../text/diff/hunk-steps'
import type { Workspace } from '../workspace/types'
import { describeWithoutLines } from '../workspace/views'
import { contentNameOf, diffInputOf, hasLines, type ComparedFile, type Sides } from './compared-file'
import { makersOf } from './makers'

async function diffOf(differ: Differ, { row }: ComparedFile, sides: Sides | { obstacle: string }): Promise<FileDiff> {
  const { path, movedFrom, change } = row
  if ('obstacle' in sides) {
    const body = { kind: 'described', description: sides.obstacle } as const
    return { path, movedFrom, change, counts: { added: 0, removed: 0 }, notes: [], body }
  }
  if (hasLines(sides)) return differ.describeKept(diffInputOf(row, sides))
  return { ...describeWithoutLines({ path, before: sides.base.state, after: sides.present.state }), movedFrom, change }
}

async function stagingOfHunks(
  differ: Differ,
  file: ComparedFile,
  sides: Sides | undefined,
): Promise<(hunk: Hunk) => Staging | undefined> {
  const { row } = file
  const bytes = sides && (await file.loadStaged?.(sides))
  if (!sides || !bytes) return () => (row.staged === 'partly' && row.movedFrom ? undefined : row.staged)
  const staged = hunksIn(await differ.describeKept(diffInputOf(row, sides, bytes)))
  return (hunk) =>
    staged.some(({ id }) => id === hunk.id) ? 'wholly' : staged.some((own) => overlap(own, hunk)) ? 'partly' : undefined
}

/** A file is also listed when only git's index differs, and then has nothing to go back to. */
const canRevert = ({ row }: ComparedFile, { base, present }: Sides): boolean =>
  ![base, present].some(({ state }) => state?.kind === 'unstored') &&
  (row.movedFrom !== undefined || !isSameState(base.state, present.state))

export async function describeFile(
  history: Pick<Workspace, 'timeline' | 'contents'>,
  differ: Differ,
  file: ComparedFile,
): Promise<ChangedDiff> {
  const loaded = await file.load()
  const sides = 'obstacle' in loaded ? undefined : loaded
  const diff = await diffOf(differ, file, loaded)
  const { ofFile, ofHunks } = await makersOf(history, differ, { file, sides, diff })
  const stagingOf = await stagingOfHunks(differ, file, sides)
  const hunks = hunksIn(diff).map(
    (hunk, index) => [hunk.id, { makers: ofHunks[index] ?? [], staged: stagingOf(hunk) }] as const,
  )
  return {
    ...diff,
    version: file.row.version,
    makers: ofFile,
    contents: { old: sides ? contentNameOf(sides.base) : '', new: sides ? contentNameOf(sides.present) : '' },
    hunks: Object.fromEntries(hunks),
    canRevert: sides !== undefined && canRevert(file, sides),
  }
}
