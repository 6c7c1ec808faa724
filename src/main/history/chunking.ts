const SHORTEST = 8 * 1024
const LONGEST = 128 * 1024
/** One position in 2^14 is a boundary, so a chunk averages 24 KB. */
const BOUNDARY_SHIFT = 32 - 14

/** A fixed pseudo-random number for each byte, from a xorshift generator. */
const GEAR = new Int32Array(256)
for (let index = 0, value = 0x2545f491; index < GEAR.length; index++) {
  value ^= value << 13
  value ^= value >>> 17
  GEAR[index] = value ^= value << 5
}

/** Cuts where a rolling hash of the last 32 bytes says so, so that an insertion moves no later boundary. */
export function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length;) {
    const end = boundaryAfter(bytes, start)
    yield bytes.subarray(start, end)
    start = end
  }
}

function boundaryAfter(bytes: Buffer, start: number): number {
  const limit = Math.min(start + LONGEST, bytes.length)
  let rolling = 0
  for (let at = start + SHORTEST; at < limit; at++) {
    rolling = ((rolling << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0
    if (rolling >>> BOUNDARY_SHIFT === 0) return at + 1
  }
  return limit
}

/** A chunk's row in the store, and its length before compression. */
export type ChunkRef = [id: number, size: number]

const isChunkRef = (value: unknown): value is ChunkRef =>
  Array.isArray(value) && value.length === 2 && value.every((number) => Number.isInteger(number) && number > 0)

/** Empty when there is no list, or it is damaged. */
export function parseChunkRefs(stored: ArrayBuffer | null): ChunkRef[] {
  try {
    const list: unknown = stored && JSON.parse(Buffer.from(stored).toString())
    return Array.isArray(list) && list.every(isChunkRef) ? list : []
  } catch (error) {
    if (error instanceof SyntaxError) return []
    throw error
  }
}

/** Cuts where `earlier` did, if that fits, so that mending a chunk mends each version that shares it. */
export function cutLike(earlier: ChunkRef[], bytes: Buffer): Iterable<Buffer> {
  let offset = 0
  const chunks = earlier.map(([, size]) => bytes.subarray(offset, (offset += size)))
  return offset === bytes.length ? chunks : chunksOf(bytes)
}

export interface Overlap {
  head: ChunkRef[]
  /** The part of the new bytes that is still to be chunked. */
  middle: Buffer
  tail: ChunkRef[]
}

/** The chunks of an earlier version that `bytes` still starts and ends with. Comparing is far cheaper than hashing. */
export function overlapWith(earlier: Buffer, chunks: ChunkRef[], bytes: Buffer): Overlap {
  let start = 0
  let headCount = 0
  // The last chunk ended where the file did, which is no boundary once more follows.
  for (const [, size] of chunks.slice(0, -1)) {
    if (!earlier.subarray(start, start + size).equals(bytes.subarray(start, start + size))) break
    start += size
    headCount++
  }

  let end = bytes.length
  let tailStart = chunks.length
  const shift = earlier.length - bytes.length
  for (const [, size] of chunks.slice(headCount).reverse()) {
    const from = end - size
    if (from < start || !earlier.subarray(from + shift, end + shift).equals(bytes.subarray(from, end))) break
    end = from
    tailStart--
  }
  return { head: chunks.slice(0, headCount), middle: bytes.subarray(start, end), tail: chunks.slice(tailStart) }
}
