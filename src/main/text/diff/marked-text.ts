// From three aligned texts to the diff on the screen, and from a hunk on the screen back to its regions.
// Invariant: the kept text is the new side of that diff, with the old lines in place of each rejected hunk.
import { asOneRegion } from './carry-lines'
import type { Budget } from './edits'
import { groupEdits, hunksOf, type MarkedEdit } from './hunks'
import { editsWithin, linesAt, markOf, narrowed, withKeptFrom, type AlignedTexts } from './regions'
import type { EditedText } from './text-diff'

export interface MarkedText extends EditedText {
  /** The edits' region numbers count these regions. */
  aligned: AlignedTexts
}

export function markText(aligned: AlignedTexts, budget: Budget): MarkedText {
  const marks = aligned.regions.map((region) => markOf(aligned.texts, region))
  const shown = marks.includes('rejected')
    ? withKeptFrom(aligned, (_, index) => (marks[index] === 'rejected' ? 'proposed' : 'kept'))
    : aligned
  if (!shown) return markText(asOneRegion(aligned), budget)

  const edits = shown.regions.flatMap((region, index): MarkedEdit[] => {
    const { base, kept } = linesAt(shown.texts, region)
    const [[oldFrom, oldTo], [newFrom, newTo]] = [base.range, kept.range]
    const found = marks[index] === 'reworded' ? editsWithin(base, kept, budget) : [{ oldFrom, oldTo, newFrom, newTo }]
    return found.map((edit) => ({ ...edit, mark: marks[index], region: index }))
  })
  const kept = shown === aligned ? undefined : aligned.texts.kept
  return { aligned, before: aligned.texts.base, after: shown.texts.kept, kept, edits }
}

/** The regions of those hunks that this text has. Their ids are taken out of `ids`. */
export function takeRegionsOfHunks({ before, after, edits }: MarkedText, idPrefix: string, ids: Set<string>): number[] {
  const groups = groupEdits(edits)
  return hunksOf(before, after, groups, idPrefix).flatMap(({ id }, index) =>
    ids.delete(id) ? (groups[index]?.members.flatMap(({ region }) => region ?? []) ?? []) : [],
  )
}

/** Undefined when the regions cannot be chosen apart from one that they touch. */
export function chooseRegions(
  aligned: AlignedTexts,
  regions: number[],
  keep: boolean,
  budget: Budget,
): AlignedTexts | undefined {
  const chosen = new Set(regions)
  const result = withKeptFrom(aligned, (_, index) => (!chosen.has(index) ? 'kept' : keep ? 'proposed' : 'base'))
  return result && { ...result, regions: result.regions.flatMap((region) => narrowed(result.texts, region, budget)) }
}

/** The version that the kept text is in every region, if there is one. */
export function keptVersionOf({ texts, regions }: AlignedTexts): 'base' | 'proposed' | undefined {
  const marks = new Set(regions.map((region) => markOf(texts, region)))
  if (!marks.has('rejected') && !marks.has('reworded')) return 'proposed'
  return marks.size === 1 && marks.has('rejected') ? 'base' : undefined
}
