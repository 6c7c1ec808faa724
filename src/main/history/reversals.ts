/** What a rewind or an undo took back whole. */
export type Reversal = { undid: number[] } | { rewoundTo: number }

/** Maps each entry to the undo that reversed it and still stands. */
export function undoneBy(newestFirst: [id: number, reversal: Reversal][]): Map<number, number> {
  const undone = new Map<number, number>()
  let rewoundTo = Infinity
  for (const [id, reversal] of newestFirst) {
    if (undone.has(id) || id >= rewoundTo) continue
    if ('rewoundTo' in reversal) rewoundTo = reversal.rewoundTo
    else for (const entry of reversal.undid) undone.set(entry, id)
  }
  return undone
}
