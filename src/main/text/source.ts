import { decode, encode, encodingOf, UTF8, type Encoding } from './encoding'
import type { Range } from './lines'

/** A file's bytes, and its text as UTF-8, in which all searching and splicing is done. */
export interface Source {
  bytes: Buffer
  encoding: Encoding
  /** Without the BOM. For a UTF-8 file, valid or not, it is the file's own bytes. */
  utf8: Buffer
}

/** Replaces a range of a source's `utf8`. */
export interface Splice extends Range {
  bytes: Buffer
}

function sourceIn(bytes: Buffer, encoding: Encoding): Source {
  const body = bytes.subarray(encoding.bom.length)
  return { bytes, encoding, utf8: encoding.name === UTF8 ? body : Buffer.from(decode(body, encoding.name)) }
}

export const sourceOf = (bytes: Buffer, named?: string): Source => sourceIn(bytes, encodingOf(bytes, named))

/** Splices are sorted and apart, and count from `origin`. */
function applySplices(bytes: Buffer, splices: Splice[], origin: number): Buffer {
  const growth = splices.reduce((sum, { start, end, bytes }) => sum + bytes.length - (end - start), 0)
  const result = Buffer.alloc(bytes.length + growth)
  let [read, written] = [0, 0]
  for (const splice of splices) {
    written += bytes.copy(result, written, read, origin + splice.start)
    written += splice.bytes.copy(result, written)
    read = origin + splice.end
  }
  bytes.copy(result, written, read)
  return result
}

/** The same splices, in the file's own encoding. */
function encodeSplices({ utf8, encoding }: Source, splices: Splice[]): Splice[] {
  const encoded = (bytes: Buffer): Buffer => encode(bytes.toString(), encoding.name)
  let [read, offset] = [0, 0]
  const advanceTo = (place: number): number => {
    offset += encoded(utf8.subarray(read, place)).length
    read = place
    return offset
  }
  return splices.map(({ start, end, bytes }) => ({
    start: advanceTo(start),
    end: advanceTo(end),
    bytes: encoded(bytes),
  }))
}

/**
 * Copies every byte outside the splices, so even those that the encoding would not give back survive.
 * Undefined when the file is so far from its encoding that the splices cannot be placed.
 */
export function spliceSource(source: Source, splices: Splice[]): Source | undefined {
  const { bytes, encoding, utf8 } = source
  if (encoding.name === UTF8) return sourceIn(applySplices(bytes, splices, encoding.bom.length), encoding)
  const placed = encodeSplices(source, splices)
  if (encoding.bom.length + (placed.at(-1)?.end ?? 0) > bytes.length) return undefined
  const result = sourceIn(applySplices(bytes, placed, encoding.bom.length), encoding)
  return result.utf8.equals(applySplices(utf8, splices, 0)) ? result : undefined
}
