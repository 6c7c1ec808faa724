import { diffArrays } from 'diff'
import type { LineCounts } from '../../../shared/diff'
import type { ByteLines } from './byte-lines'

/** Lines `oldFrom` up to `oldTo` become lines `newFrom` up to `newTo`. Counted from 0, ends excluded. */
export interface LineEdit {
  oldFrom: number
  oldTo: number
  newFrom: number
  newTo: number
}

/** The time that one job may spend looking for the smallest diff. */
export interface Budget {
  deadline: number
  /** Set once a diff had to be made coarser. */
  overrun: boolean
}

export const budgetOf = (milliseconds: number): Budget => ({ deadline: Date.now() + milliseconds, overrun: false })

/** Out of time, everything from the first to the last difference is one edit. */
export function editsOfKeys(oldKeys: string[], newKeys: string[], budget: Budget, offset = 0): LineEdit[] {
  const parts = diffArrays(oldKeys, newKeys, { timeout: budget.deadline - Date.now() })
  if (!parts) {
    budget.overrun = true
    return [{ oldFrom: offset, oldTo: offset + oldKeys.length, newFrom: offset, newTo: offset + newKeys.length }]
  }
  const edits: LineEdit[] = []
  let [oldAt, newAt] = [offset, offset]
  let open: LineEdit | undefined
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined
    else if (!open) edits.push((open = { oldFrom: oldAt, oldTo: oldAt, newFrom: newAt, newTo: newAt }))
    if (!added) oldAt += count
    if (!removed) newAt += count
    if (open) Object.assign(open, { oldTo: oldAt, newTo: newAt })
  }
  return edits
}

/** Lines are compared by their bytes, line ends included. */
export function editsBetween(before: ByteLines, after: ByteLines, budget: Budget): LineEdit[] {
  // Lines of two encodings cannot be mixed in one file, so they are all or nothing.
  if (before.count > 0 && after.count > 0 && !before.sharesEncoding(after)) {
    return [{ oldFrom: 0, oldTo: before.count, newFrom: 0, newTo: after.count }]
  }
  const most = Math.min(before.count, after.count)
  const head = longestRun(most, (from, to) => before.slice(from, to).equals(after.slice(from, to)))
  const tail = longestRun(most - head, (from, to) =>
    before.slice(before.count - to, before.count - from).equals(after.slice(after.count - to, after.count - from)),
  )
  const [oldKeys, newKeys] = [before.keys(head, before.count - tail), after.keys(head, after.count - tail)]
  return slidDown(editsOfKeys(oldKeys, newKeys, budget, head), before, after)
}

/**
 * Among repeated lines a block can be added or removed in several places to the same effect. Always taking the lowest
 * makes two diffs agree on it, so that a merge sees one edit made twice, and not two.
 */
function slidDown(edits: LineEdit[], before: ByteLines, after: ByteLines): LineEdit[] {
  const slid: LineEdit[] = []
  edits.forEach((next, index) => {
    const above = slid.at(-1)?.oldTo === next.oldFrom ? slid.pop() : undefined
    const { oldFrom, newFrom } = above ?? next
    const { oldTo, newTo } = next
    const [side, from, to] = oldFrom === oldTo ? [after, newFrom, newTo] : [before, oldFrom, oldTo]
    const room = oldFrom === oldTo || newFrom === newTo ? (edits[index + 1]?.oldFrom ?? before.count) - oldTo : 0
    const by = longestRun(room, (start, end) =>
      side.slice(from + start, from + end).equals(side.slice(to + start, to + end)),
    )
    slid.push({ oldFrom: oldFrom + by, oldTo: oldTo + by, newFrom: newFrom + by, newTo: newTo + by })
  })
  return slid
}

/** Bisects, so that the shared ends of a huge file cost a few memory comparisons. */
export function longestRun(most: number, isSame: (from: number, to: number) => boolean): number {
  let [known, limit] = [0, most]
  while (known < limit) {
    const middle = Math.ceil((known + limit) / 2)
    if (isSame(known, middle)) known = middle
    else limit = middle - 1
  }
  return known
}

export function countEdits(edits: LineEdit[]): LineCounts {
  const counts = { added: 0, removed: 0 }
  for (const edit of edits) {
    counts.added += edit.newTo - edit.newFrom
    counts.removed += edit.oldTo - edit.oldFrom
  }
  return counts
}
