// Replaces one of three aligned texts, and carries the other two along by position.
import { isAscii, isUtf8 } from 'node:buffer'
import { ByteLines } from './byte-lines'
import { editsBetween, type Budget, type LineEdit } from './edits'
import {
  areSameLines,
  bytesOf,
  lengthOf,
  linesAt,
  narrowed,
  regionsOfEdits,
  replaceRegions,
  type AlignedTexts,
  type LineRange,
  type Lines,
  type Region,
  type Replacement,
} from './regions'
import { carry, versionsOf, type Version, type Versions } from './versions'

/** A region, or an edit of the version that is replaced. `range` lies in that version. */
interface Stretch {
  range: LineRange
  region?: Region
  isLineForLine: boolean
  added: Lines
}

/** Stretches that overlap. `next` is what stands for all of them in the new text. */
interface Cluster {
  region: Region
  next: LineRange
  members: Stretch[]
}

const keysOf = ({ text, range }: Lines): string[] => text.keys(...range)

/**
 * Stretches that only touch stay apart when one of them rewrites lines in place, as when a comment is added above a
 * changed value. If both add or remove lines, one may rest on the other; a line that both add would be doubled.
 */
function collide(first: Stretch, second: Stretch): boolean {
  if (second.range[0] !== first.range[1] || (first.region && second.region)) return false
  if (!first.isLineForLine && !second.isLineForLine) return true
  const added = new Set(keysOf(first.added))
  return keysOf(second.added).some((line) => added.has(line))
}

function stretchesOf({ texts, regions }: AlignedTexts, moved: Version, next: ByteLines, edits: LineEdit[]): Stretch[] {
  const ofRegions = regions.map((region): Stretch => {
    const isLineForLine = new Set(Object.values(region).map(lengthOf)).size === 1
    return { range: region[moved], region, isLineForLine, added: linesAt(texts, region).kept }
  })
  const ofEdits = edits.map(({ oldFrom, oldTo, newFrom, newTo }): Stretch => {
    const isLineForLine = oldTo - oldFrom === newTo - newFrom
    return { range: [oldFrom, oldTo], isLineForLine, added: { text: next, range: [newFrom, newTo] } }
  })
  return [...ofRegions, ...ofEdits].sort((a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1])
}

function clustersOf(stretches: Stretch[], moved: Version): Cluster[] {
  const clusters: Cluster[] = []
  /** How far each text runs ahead of the replaced one, below all that has been seen. */
  let ahead = versionsOf(() => 0)
  let nextAhead = 0
  for (const stretch of stretches) {
    const [from, to] = stretch.range
    let cluster = clusters.at(-1)
    if (!cluster || (from >= cluster.region[moved][1] && !cluster.members.some((member) => collide(member, stretch)))) {
      const region = versionsOf((version): LineRange => [from + ahead[version], 0])
      clusters.push((cluster = { region, next: [from + nextAhead, 0], members: [] }))
    }
    cluster.members.push(stretch)
    const { region, added } = stretch
    if (region) ahead = versionsOf((version) => region[version][1] - to)
    else nextAhead = added.range[1] - to
    const end = Math.max(cluster.region[moved][1], to)
    for (const [version, range] of Object.entries(cluster.region)) range[1] = end + ahead[version as Version]
    cluster.next[1] = end + nextAhead
  }
  return clusters
}

/** One side adds UTF-8 and the other bytes of a legacy encoding, as when the file was converted meanwhile. */
function mixesEncodings(stretches: Stretch[]): boolean {
  const [ours, theirs] = [stretches.filter(({ region }) => region), stretches.filter(({ region }) => !region)]
  const mixes = (modern: Stretch[], legacy: Stretch[]): boolean =>
    legacy.some(({ added }) => !isUtf8(bytesOf(added))) &&
    modern.some(({ added }) => !isAscii(bytesOf(added)) && isUtf8(added.text.bytes))
  return mixes(ours, theirs) || mixes(theirs, ours)
}

/** A rewording and a later edit by the agent can share a region, a whole new file perhaps, and yet no line. */
function mergedRewording(
  old: Versions<Lines>,
  next: Lines,
  encoding: string | undefined,
  budget: Budget,
): Lines | null {
  const [proposed, kept, edited] = [old.proposed, old.kept, next].map((lines) =>
    ByteLines.ofText(Buffer.concat([lines.text.bom, bytesOf(lines)]), encoding),
  )
  const text =
    proposed && kept && edited && mergeLines({ base: proposed, ours: kept, theirs: edited }, encoding, budget)
  return text ? { text, range: [0, text.count] } : null
}

/** Undefined on a conflict, and when the texts are not of one encoding. */
export function carryLines(
  aligned: AlignedTexts,
  moved: Version,
  next: ByteLines,
  budget: Budget,
): { aligned: AlignedTexts; isUnsure: boolean } | undefined {
  const { texts, encoding } = aligned
  if (Object.values(texts).some((text) => text.bytes.length > 0 && !text.sharesEncoding(next))) return undefined
  const stretches = stretchesOf(aligned, moved, next, editsBetween(texts[moved], next, budget))
  if (moved === 'base' && mixesEncodings(stretches)) return undefined

  const replacements: Replacement[] = []
  let isUnsure = false
  for (const cluster of clustersOf(stretches, moved)) {
    const [old, lines] = [linesAt(texts, cluster.region), { text: next, range: cluster.next }]
    const carried = carry(old, moved, lines, areSameLines)
    if (!carried) return undefined
    const isReworded = carried.isUnsure && !areSameLines(old.kept, old.base)
    const merged = isReworded && mergedRewording(old, lines, encoding, budget)
    isUnsure ||= carried.isUnsure && !merged
    replacements.push({ region: cluster.region, lines: { ...carried.versions, ...(merged && { kept: merged }) } })
  }

  const oldBoms = versionsOf((version) => texts[version].bom)
  const boms = carry(oldBoms, moved, next.bom, (a, b) => a.equals(b))
  const result = boms && replaceRegions(aligned, replacements, boms.versions)
  if (!result) return undefined
  const regions = result.regions.flatMap((region) => narrowed(result.texts, region, budget))
  return { aligned: { ...result, regions }, isUnsure }
}

/** Lines up texts whose regions were not stored. */
export function alignTexts(texts: Versions<ByteLines>, encoding: string | undefined, budget: Budget): AlignedTexts {
  const { base, proposed, kept } = texts
  const edits = editsBetween(base, proposed, budget)
  if (kept.bytes.equals(base.bytes)) return { texts, regions: regionsOfEdits(edits, 'base'), encoding }
  const whole = { texts: { base, proposed, kept: proposed }, regions: regionsOfEdits(edits, 'proposed'), encoding }
  if (kept.bytes.equals(proposed.bytes)) return whole
  return carryLines(whole, 'kept', kept, budget)?.aligned ?? asOneRegion({ texts, encoding })
}

export const asOneRegion = ({ texts, encoding }: Omit<AlignedTexts, 'regions'>): AlignedTexts => ({
  texts,
  encoding,
  regions: [versionsOf((version) => [0, texts[version].count])],
})

/** Both sides' changes to `base`, or undefined when they conflict. */
export function mergeLines(
  { base, ours, theirs }: Record<'base' | 'ours' | 'theirs', ByteLines>,
  encoding: string | undefined,
  budget: Budget,
): ByteLines | undefined {
  const aligned = alignTexts({ base, proposed: ours, kept: ours }, encoding, budget)
  return carryLines(aligned, 'base', theirs, budget)?.aligned.texts.kept
}
