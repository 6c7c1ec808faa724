import { statfsSync } from 'node:fs'
import { isFolder, isLeaf, type Change, type FileState } from '../../history/file-state'
import { ancestorsOf, byPath } from '../../history/project-path'
import { UserError } from '../../support/errors'

const isUnstored = (state: FileState): boolean => state?.kind === 'unstored'

export const sizeOf = (state: FileState): number => (state && 'size' in state ? state.size : 0)

const shrinks = ({ before, after }: Change): boolean =>
  isLeaf(before) && isLeaf(after) && sizeOf(after) < sizeOf(before)

/** History has no copy of such a file, so it can only be brought from where it is now. */
export const isMove = ({ after }: Change): boolean => isUnstored(after)

/** Whether the disk has room for the new files, once the old ones are gone. */
export function fitsInTurn(root: string, changes: Change[]): boolean {
  const { bavail, bsize } = statfsSync(root)
  const blocksOf = (state: FileState): number => Math.ceil(sizeOf(state) / bsize)
  return changes.reduce((sum, { before, after }) => sum + blocksOf(after) - blocksOf(before), 0) <= bavail
}

/** Removals go from the inside out, and the rest from the outside in. What gives room comes before what takes it. */
function inTurn(sorted: Change[]): Change[] {
  return [
    ...sorted.filter(({ after }) => !after).reverse(),
    ...sorted.filter(shrinks),
    ...sorted.filter((change) => change.after && !shrinks(change)),
  ]
}

/**
 * Orders the changes so that each is possible when its turn comes. The removal of a file that history does not store
 * cannot be taken back, so it comes last, unless its room is needed.
 */
export function orderChanges(changes: Change[], needsRoom: boolean): Change[] {
  const sorted = changes.toSorted(byPath)
  const moves = sorted.filter(isMove)
  const sources = new Set(moves.map(({ movedFrom }) => movedFrom))
  const leaving = sorted.filter(({ path, before }) => isUnstored(before) && (!needsRoom || sources.has(path)))
  if (leaving.length + moves.length === 0) return inTurn(sorted)

  const around = new Set(leaving.flatMap(({ path }) => ancestorsOf(path)))
  const emptied = sorted.filter(({ path, after }) => around.has(path) && !isFolder(after))
  const late = new Set([...leaving, ...emptied].map(({ path }) => path))
  const isLate = ({ path, after }: Change): boolean =>
    late.has(path) || (after !== null && ancestorsOf(path).some((folder) => late.has(folder)))

  for (const move of moves) {
    const { path, movedFrom } = move
    if (!late.has(movedFrom ?? '')) throw new UserError(`There is no copy of ${path}, so nothing was written.`)
    if (isLate(move)) {
      throw new UserError(`Stet cannot move ${movedFrom} to ${path} in one step. Move it yourself, then try again.`)
    }
  }
  const early = sorted.filter((change) => !isLate(change) && !isMove(change))
  return [...inTurn(early), ...moves, ...inTurn(sorted.filter(isLate))]
}
