/** What a rewind or an undo took back. Of the entries in `partly`, it took back only the paths that it changed itself. */
export type Reversal = { undid: number[]; partly?: number[] } | { rewoundTo: number }

/** The undos and rewinds that still stand, by the entries that they took back. */
export interface Undoings {
  whole(entry: number): number | undefined
  partial(entry: number): number[]
}

export function undoingsOf(newestFirst: [id: number, reversal: Reversal][]): Undoings {
  const undone = new Map<number, number>()
  const partlyUndone = new Map<number, number[]>()
  const rewinds: { id: number; to: number }[] = []
  const whole = (entry: number): number | undefined =>
    undone.get(entry) ?? rewinds.find(({ id, to }) => to <= entry && entry < id)?.id
  const partial = (entry: number): number[] => partlyUndone.get(entry) ?? []
  for (const [id, reversal] of newestFirst) {
    if (whole(id) !== undefined) continue
    if ('rewoundTo' in reversal) {
      rewinds.push({ id, to: reversal.rewoundTo })
      continue
    }
    // An undo that is partly taken back no longer makes anything wholly undone.
    const [all, some] = [reversal.undid, reversal.partly ?? []]
    const isWeakened = partial(id).length > 0
    for (const entry of isWeakened ? [] : all) undone.set(entry, id)
    for (const entry of isWeakened ? [...all, ...some] : some) partlyUndone.set(entry, [...partial(entry), id])
  }
  return { whole, partial }
}
