// How much of each call's change the kept state holds.
import type { HunkMark } from '../../shared/diff'
import { createYielder } from '../support/yielding'
import { listedFiles } from './file-list'
import {
  changesMode,
  filesOfChanges,
  isSameContent,
  markOf,
  rowOf,
  type FileUnderReview,
} from './file/file-under-review'
import { keptInputOf, type ReviewTexts } from './file/texts'
import type { Card } from './records'

/** One call's change of one file, from its `base` to its `proposed`. */
interface Contribution {
  card: Card
  own: FileUnderReview
}

const markOfKeeping = (isKept: boolean | undefined): HunkMark[] =>
  isKept === undefined ? [] : [isKept ? 'kept' : 'rejected']

function contentMarkOf({ base, proposed, kept }: FileUnderReview): HunkMark[] {
  if (isSameContent(base.state, proposed.state)) return []
  return [
    isSameContent(kept.state, proposed.state)
      ? 'kept'
      : isSameContent(kept.state, base.state)
        ? 'rejected'
        : 'reworded',
  ]
}

/** The marks of the regions in which each call's lines have ended up. Undefined where the file has no such lines. */
async function lineMarksOf(
  file: FileUnderReview,
  edits: Contribution[],
  texts: ReviewTexts,
): Promise<HunkMark[][] | undefined> {
  if (edits.length < 2 || [file.base, file.proposed, file.kept].some(({ state }) => state?.kind !== 'file'))
    return undefined
  const input = await keptInputOf(file, texts)
  const marks: HunkMark[][] = []
  for (const { own } of edits) {
    const [before, after] = [await texts.load(own.base.state), await texts.load(own.proposed.state)]
    const found =
      before && after && (await texts.differ.marksOfEdit({ ...input, before: before.bytes, after: after.bytes }))
    marks.push(found ?? contentMarkOf(file))
  }
  return marks
}

async function marksOf(file: FileUnderReview, calls: Contribution[], texts: ReviewTexts): Promise<HunkMark[][]> {
  const { keepsMove, keepsMode } = rowOf(file)
  const edits = calls.filter(({ own }) => !isSameContent(own.base.state, own.proposed.state))
  const lineMarks = await lineMarksOf(file, edits, texts)
  return calls.map((call) => {
    const { base, proposed } = call.own
    const isDeletedLater = proposed.state !== null && file.proposed.state === null
    const isEdit = edits.includes(call) && !isDeletedLater
    return [
      ...(base.path === proposed.path ? [] : markOfKeeping(keepsMove)),
      ...(changesMode(base, proposed) ? markOfKeeping(keepsMode) : []),
      // A new file that was only moved has no move of its own.
      ...(isEdit || (!file.base.state && !isDeletedLater)
        ? (lineMarks?.[edits.indexOf(call)] ?? contentMarkOf(file))
        : []),
    ]
  })
}

function shareOf(marks: Set<HunkMark>): Card['share'] {
  if (marks.size === 0) return 'cancelled-out'
  if (marks.size > 1 || marks.has('reworded')) return 'part'
  return marks.has('rejected') ? 'rejected' : undefined
}

export async function withShares(cards: Card[], files: FileUnderReview[], texts: ReviewTexts): Promise<Card[]> {
  const yieldIfDue = createYielder()
  const contributions = new Map<number, Contribution[]>()
  for (const card of cards) {
    filesOfChanges(card.changes).forEach((own, index) => {
      const id = card.files[index] ?? 0
      contributions.set(id, [...(contributions.get(id) ?? []), { card, own }])
    })
  }
  const marks = new Map(cards.map((card) => [card, new Set<HunkMark>()]))
  const rejected = new Map(cards.map((card) => [card, new Set(card.rejectedPaths)]))
  for (const file of listedFiles(files)) {
    const calls = contributions.get(file.id) ?? []
    const found =
      cards.length === 1 && markOf(file) === 'partly-kept' ? [['reworded' as const]] : await marksOf(file, calls, texts)
    calls.forEach(({ card, own }, index) => {
      const ownMarks = found[index] ?? []
      for (const mark of ownMarks) marks.get(card)?.add(mark)
      if (shareOf(new Set(ownMarks)) === 'rejected') rejected.get(card)?.add(own.proposed.path)
    })
    await yieldIfDue()
  }
  return cards.map((card) => {
    const found = shareOf(marks.get(card) ?? new Set())
    // What was rejected when the draft was sent back has left it since, and so has no marks.
    const isAsBefore = card.share === 'rejected' ? found === 'cancelled-out' : card.share === 'part' && !found
    const share = isAsBefore ? card.share : found
    return { ...card, share, rejectedPaths: share === 'part' ? [...(rejected.get(card) ?? [])] : undefined }
  })
}
