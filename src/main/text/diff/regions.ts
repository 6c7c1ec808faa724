// Three versions of a text, lined up. Invariant: outside the regions all three have the same bytes, and inside one
// they do not. So a choice is a place, and no look-alike text elsewhere can be taken for it.
import type { HunkMark } from '../../../shared/diff'
import { ByteLines } from './byte-lines'
import { editsOfKeys, type Budget, type LineEdit } from './edits'
import { versionsOf, type Version, type Versions } from './versions'

/** Lines counted from 0, the end excluded. Regions are stored, so their shape is part of the format. */
export type LineRange = [from: number, to: number]
export type Region = Versions<LineRange>

export interface AlignedTexts {
  texts: Versions<ByteLines>
  /** In order. They can touch. */
  regions: Region[]
  encoding?: string
}

export interface Lines {
  text: ByteLines
  range: LineRange
}

/** What each version is to have in place of a region. */
export interface Replacement {
  region: Region
  lines: Versions<Lines>
}

export const lengthOf = ([from, to]: LineRange): number => to - from
export const bytesOf = ({ text, range }: Lines): Buffer => text.slice(...range)
export const areSameLines = (a: Lines, b: Lines): boolean => bytesOf(a).equals(bytesOf(b))
export const linesAt = (texts: Versions<ByteLines>, region: Region): Versions<Lines> =>
  versionsOf((version) => ({ text: texts[version], range: region[version] }))

export function markOf(texts: Versions<ByteLines>, region: Region): HunkMark {
  const { base, proposed, kept } = linesAt(texts, region)
  return areSameLines(kept, proposed) ? 'kept' : areSameLines(kept, base) ? 'rejected' : 'reworded'
}

/** The regions of edits from the base to the proposed text, where the kept text is one of those two. */
export const regionsOfEdits = (edits: LineEdit[], kept: 'base' | 'proposed', keptOffset = 0): Region[] =>
  edits.map(({ oldFrom, oldTo, newFrom, newTo }) => {
    const [from, to] = kept === 'base' ? [oldFrom, oldTo] : [newFrom, newTo]
    return { base: [oldFrom, oldTo], proposed: [newFrom, newTo], kept: [from + keptOffset, to + keptOffset] }
  })

export function editsWithin(before: Lines, after: Lines, budget: Budget): LineEdit[] {
  const [[oldAt], [newAt]] = [before.range, after.range]
  return editsOfKeys(before.text.keys(...before.range), after.text.keys(...after.range), budget).map((edit) => ({
    oldFrom: edit.oldFrom + oldAt,
    oldTo: edit.oldTo + oldAt,
    newFrom: edit.newFrom + newAt,
    newTo: edit.newTo + newAt,
  }))
}

/** Cuts a region down to the lines that differ, unless the person's own words hold it together. */
export function narrowed(texts: Versions<ByteLines>, region: Region, budget: Budget): Region[] {
  const mark = markOf(texts, region)
  if (mark === 'reworded') return [region]
  const { base, proposed } = linesAt(texts, region)
  const kept = mark === 'kept' ? 'proposed' : 'base'
  return regionsOfEdits(editsWithin(base, proposed, budget), kept, region.kept[0] - region[kept][0])
}

/** Undefined when two lines would run into one, as after a last line that has no end. */
export function replaceRegions(
  { texts, encoding }: AlignedTexts,
  replacements: Replacement[],
  boms: Versions<Buffer>,
): AlignedTexts | undefined {
  const pieces = versionsOf((version) => [boms[version]])
  const counts = versionsOf(() => 0)
  function add(version: Version, lines: Lines): LineRange {
    pieces[version].push(bytesOf(lines))
    return [counts[version], (counts[version] += lengthOf(lines.range))]
  }

  let sharedFrom = 0
  const addShared = (to: number): unknown =>
    versionsOf((version) => add(version, { text: texts.base, range: [sharedFrom, to] }))
  const regions = replacements.map(({ region, lines }) => {
    addShared(region.base[0])
    sharedFrom = region.base[1]
    return versionsOf((version) => add(version, lines[version]))
  })
  addShared(texts.base.count)

  const known = Object.values(texts)
  const { base, proposed, kept } = versionsOf((version) => {
    const bytes = Buffer.concat(pieces[version])
    const text = known.find((each) => each.bytes.equals(bytes)) ?? ByteLines.ofText(bytes, encoding)
    if (text) known.push(text)
    return text?.count === counts[version] ? text : null
  })
  return base && proposed && kept ? { texts: { base, proposed, kept }, regions, encoding } : undefined
}

/** Gives the kept text, in each region, the lines of the version that `sourceOf` names. */
export function withKeptFrom(
  aligned: AlignedTexts,
  sourceOf: (region: Region, index: number) => Version,
): AlignedTexts | undefined {
  const { texts, regions } = aligned
  const sources = regions.map(sourceOf)
  const replacements = regions.map((region, index) => {
    const lines = linesAt(texts, region)
    return { region, lines: { ...lines, kept: lines[sources[index] ?? 'kept'] } }
  })
  const bomSource = sources.every((source) => source === 'base') ? 'base' : sources.includes('proposed') && 'proposed'
  const boms = { ...versionsOf((version) => texts[version].bom), kept: texts[bomSource || 'kept'].bom }
  return replaceRegions(aligned, replacements, boms)
}
