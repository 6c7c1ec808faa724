import fc from 'fast-check'
import iconv from 'iconv-lite'

export interface Format {
  /** What Read would have been given. */
  encoding?: string
  bom: Buffer
  words: string[]
  encode(text: string): Buffer
  decode(bytes: Buffer): string
}

const format = (name: string, bom: number[], words: string[], encoding?: string): Format => ({
  encoding,
  bom: Buffer.from(bom),
  words,
  encode: (text) => iconv.encode(text, name, { addBOM: false }),
  decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
})

// In UTF-16, U+0A0D and U+0D0A hold the bytes of line ends, and U+0A05 U+0100 make one across their border.
const WIDE = ['é', '日本', '😀', '\u0a0d', '\u0d0a', '\u0a05\u0100', '\u0100\u0a05', 'x\ufeff']
const FORMATS: Format[] = [
  format('utf-8', [], WIDE),
  format('utf-8', [0xef, 0xbb, 0xbf], WIDE),
  format('utf-16le', [0xff, 0xfe], WIDE),
  format('utf-16be', [0xfe, 0xff], WIDE),
  format('utf-16le', [], WIDE, 'utf-16le'),
  format('shift_jis', [], ['日本', '表', 'ソ'], 'shift_jis'),
  format('windows-1252', [], ['é', '€'], 'windows-1252'),
  // Read as UTF-8, where different bytes all look like U+FFFD.
  { ...format('latin1', [], ['\xe9', '\xe8', 'x\xc3']), decode: (bytes) => bytes.toString() },
]

export interface Line {
  text: string
  end: string
}

/** A CR and an empty line with LF would be one CRLF, so that line gets a CR too. */
const unambiguous = (lines: Line[]): string[] =>
  lines.reduce<string[]>(
    (all, { text, end }) => [...all, text + (text === '' && end === '\n' && all.at(-1)?.endsWith('\r') ? '\r\n' : end)],
    [],
  )

/** Two versions of a file, each as the bytes of its lines, with changes far enough apart to make several hunks. */
export const versions = fc.constantFrom(...FORMATS).chain((chosen) => {
  const line = fc.record({
    text: fc.oneof(fc.constantFrom('', '}', ' ', ...chosen.words), fc.nat(999).map(String)),
    end: fc.constantFrom('\n', '\r\n', '\r'),
  })
  const stretch = fc.record({
    shared: fc.array(line, { maxLength: 14, size: 'max' }),
    removed: fc.array(line, { maxLength: 3 }),
    added: fc.array(line, { maxLength: 3 }),
  })
  const unended = fc.constantFrom([], [], ['last'], ['final'])
  return fc
    .tuple(fc.array(stretch, { maxLength: 6, size: 'max' }), unended, unended)
    .map(([stretches, oldTail, newTail]) => {
      const side = (own: 'removed' | 'added', tail: string[]) =>
        [...unambiguous(stretches.flatMap((each) => [...each.shared, ...each[own]])), ...tail].map(chosen.encode)
      const [oldLines, newLines] = [side('removed', oldTail), side('added', newTail)]
      const join = (lines: Buffer[]) => Buffer.concat([chosen.bom, ...lines])
      return { ...chosen, oldLines, newLines, before: join(oldLines), after: join(newLines), join }
    })
})
export type Versions = typeof versions extends fc.Arbitrary<infer Value> ? Value : never

/** Plays hunks onto the old lines as a reader would, checking each line that they show against the real one. */
export function playHunks(
  sample: Versions,
  hunks: { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] }[],
) {
  const result: Buffer[] = []
  let oldAt = 0
  for (const hunk of hunks) {
    while (oldAt < (hunk.oldLines === 0 ? hunk.oldStart : hunk.oldStart - 1)) result.push(sample.oldLines[oldAt++])
    let newAt = hunk.newLines === 0 ? hunk.newStart : hunk.newStart - 1
    for (const shown of hunk.lines) {
      const real = shown[0] === '+' ? sample.newLines[newAt] : sample.oldLines[oldAt++]
      if (sample.decode(real).replace(/[\r\n]+$/, '') !== shown.slice(1)) throw new Error(`Wrongly shown: ${shown}`)
      if (shown[0] === '-') continue
      result.push(real)
      newAt++
    }
  }
  return sample.join([...result, ...sample.oldLines.slice(oldAt)])
}

export { numbered } from '../../../support/numbered'
