import { decode, encode, encodingOf, isBinary, isInvalidUtf8, textViewOf, type Encoding } from '../encoding'

export type LineEnd = '\n' | '\r\n' | '\r' | ''

/** A file as lines of bytes, each with its own end, numbered from 0 as in the text view. The BOM is in no line. */
export class ByteLines {
  readonly bytes: Buffer
  readonly bom: Buffer
  readonly count: number
  readonly #encoding: string
  /** Where each line starts, and then where the last one ends. */
  readonly #starts: number[]
  readonly #ends: LineEnd[] = []

  /** Null for a binary file. */
  static ofText(bytes: Buffer, encoding?: string): ByteLines | null {
    return isBinary(bytes, encoding) ? null : new ByteLines(bytes, encodingOf(bytes, encoding))
  }

  private constructor(bytes: Buffer, { name, bom }: Encoding) {
    this.bytes = bytes
    this.bom = bom
    this.#encoding = name
    this.#starts = [bom.length]
    const [lineFeed, carriageReturn] = [encode('\n', name), encode('\r', name)]
    const find = (unit: Buffer, from: number): number => {
      const needle = unit.length === 1 ? unit.readUInt8() : unit
      let at = bytes.indexOf(needle, from)
      // In UTF-16 the same bytes can straddle two characters.
      while (at !== -1 && (at - bom.length) % unit.length !== 0) at = bytes.indexOf(needle, at + 1)
      return at === -1 ? Infinity : at
    }
    let [start, nextFeed, nextReturn] = [bom.length, -1, -1]
    while (start < bytes.length) {
      if (nextFeed < start) nextFeed = find(lineFeed, start)
      if (nextReturn < start) nextReturn = find(carriageReturn, start)
      const at = Math.min(nextFeed, nextReturn)
      const end = at === Infinity ? '' : at === nextFeed ? '\n' : nextFeed === at + lineFeed.length ? '\r\n' : '\r'
      start = Math.min(at + end.length * lineFeed.length, bytes.length)
      this.#ends.push(end)
      this.#starts.push(start)
    }
    this.count = this.#ends.length
  }

  get encodingName(): string {
    return this.#encoding.toUpperCase()
  }

  get lacksFinalEnd(): boolean {
    return this.#ends.at(-1) === ''
  }

  sharesEncoding(other: ByteLines): boolean {
    return this.encodingName === other.encodingName
  }

  isInvalidUtf8(): boolean {
    return isInvalidUtf8(this.bytes, this.#encoding)
  }

  slice(from: number, to: number): Buffer {
    return this.bytes.subarray(this.#starts[from], this.#starts[to])
  }

  /** Strings that are equal just when the lines' bytes are. */
  keys(from: number, to: number): string[] {
    const key = (line: number): string => this.bytes.toString('latin1', this.#starts[line], this.#starts[line + 1])
    return Array.from({ length: to - from }, (_, index) => key(from + index))
  }

  endOf(line: number): LineEnd {
    return this.#ends[line] ?? ''
  }

  /** The kinds of line end in a range, which may reach outside the file. */
  endsIn(from: number, to: number): Set<LineEnd> {
    return new Set(this.#ends.slice(Math.max(from, 0), to).filter((end) => end !== ''))
  }

  /** Without its end. */
  text(line: number): string {
    const text = decode(this.slice(line, line + 1), this.#encoding)
    return text.slice(0, text.length - this.endOf(line).length)
  }

  texts(from: number, to: number): string[] {
    return Array.from({ length: to - from }, (_, index) => this.text(from + index))
  }

  /** The text view: no BOM, and LF for every line end. */
  view(): string {
    return textViewOf(this.bytes, this.#encoding)
  }
}
