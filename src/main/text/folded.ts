export const LF = 0x0a
export const CR = 0x0d

/** Bytes in which some sequences were replaced by a plainer form, with the way from one to the other. */
export interface Folded {
  bytes: Buffer
  /** Both take an offset that is not inside a replaced sequence. */
  toSource(offset: number): number
  fromSource(offset: number): number
}

/** `replacement` is never longer than the `length` bytes that it stands for. */
export interface Fold {
  length: number
  replacement: Buffer
}

export const unfolded = (bytes: Buffer): Folded => ({
  bytes,
  toSource: (offset) => offset,
  fromSource: (offset) => offset,
})

/** `from` and `to` are sorted, and hold the same places. */
function translate(offset: number, from: number[], to: number[]): number {
  let [low, high] = [0, from.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((from[middle] ?? 0) <= offset) low = middle + 1
    else high = middle
  }
  return offset - (from[low - 1] ?? 0) + (to[low - 1] ?? 0)
}

/** Asks `foldAt` about each `lead` byte. With nothing to fold, the bytes are not copied. */
export function fold(source: Buffer, lead: number, foldAt: (offset: number) => Fold | undefined): Folded {
  const sourceEnds: number[] = []
  const foldedEnds: number[] = []
  let target: Buffer | undefined
  let [read, written] = [0, 0]
  for (let at = source.indexOf(lead); at !== -1; at = source.indexOf(lead, Math.max(at + 1, read))) {
    const found = foldAt(at)
    if (!found) continue
    target ??= Buffer.from(source)
    target.copyWithin(written, read, at)
    written += at - read
    for (const byte of found.replacement) target[written++] = byte
    read = at + found.length
    sourceEnds.push(read)
    foldedEnds.push(written)
  }
  if (!target) return unfolded(source)
  target.copyWithin(written, read)
  return {
    bytes: target.subarray(0, written + source.length - read),
    toSource: (offset) => translate(offset, foldedEnds, sourceEnds),
    fromSource: (offset) => translate(offset, sourceEnds, foldedEnds),
  }
}

const LONE_CR: Fold = { length: 1, replacement: Buffer.of(LF) }
const CRLF: Fold = { length: 2, replacement: Buffer.of(LF) }

/** The text view of UTF-8 bytes, which need not be valid: LF for every line end. */
export const viewOf = (utf8: Buffer): Folded => fold(utf8, CR, (at) => (utf8[at + 1] === LF ? CRLF : LONE_CR))
