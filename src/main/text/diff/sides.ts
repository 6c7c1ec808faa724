import { ByteLines } from './byte-lines'

export interface Side {
  bytes: Buffer
  mode?: number
}

/** Null on a side: no file. */
export interface DiffInput {
  path: string
  movedFrom?: string
  before: Side | null
  after: Side | null
  encoding?: string
}

const NO_BYTES = Buffer.alloc(0)

/** No file has no lines. Null for a binary file. */
export const linesIn = (bytes: Buffer | null | undefined, encoding?: string): ByteLines | null =>
  ByteLines.ofText(bytes ?? NO_BYTES, encoding)

/** Undefined when either side is binary. */
export function linesOf(
  before: Buffer | null | undefined,
  after: Buffer | null | undefined,
  encoding?: string,
): [ByteLines, ByteLines] | undefined {
  const [old, next] = [linesIn(before, encoding), linesIn(after, encoding)]
  return old && next ? [old, next] : undefined
}
