/** What a rewind or an undo took back whole. */
export type Reversal = { undid: number[] } | { rewoundTo: number }

/** Gives, for an entry, the undo or rewind that took it back and still stands. */
export function undoneBy(newestFirst: [id: number, reversal: Reversal][]): (entry: number) => number | undefined {
  const undone = new Map<number, number>()
  const rewinds: { id: number; to: number }[] = []
  const takerOf = (entry: number): number | undefined =>
    undone.get(entry) ?? rewinds.find(({ id, to }) => to <= entry && entry < id)?.id
  for (const [id, reversal] of newestFirst) {
    if (takerOf(id) !== undefined) continue
    if ('rewoundTo' in reversal) rewinds.push({ id, to: reversal.rewoundTo })
    else for (const entry of reversal.undid) undone.set(entry, id)
  }
  return takerOf
}
