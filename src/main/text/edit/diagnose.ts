import { excerpt, lineEnd, lineNumbers, type Range } from '../lines'

export type MissCause =
  'empty-file' | 'line-numbers' | 'trailing-blanks' | 'tabs' | 'spacing' | 'no-break-spaces' | 'normal-form'

/** Why a text was not found. `lines` are the numbered lines that were probably meant. */
export interface Diagnosis {
  cause?: MissCause
  lines?: string
}

const LINE_NUMBER = /^ *\d+(\t|→)/gm

/** Each takes one kind of difference out of a text and keeps its lines. */
const BLURS: readonly [MissCause, (text: string) => string][] = [
  ['trailing-blanks', (text) => text.replace(/(?<![ \t])[ \t]+(?=\n|$)/g, '')],
  ['no-break-spaces', (text) => text.replace(/[\u00a0\u202f]/g, ' ')],
  ['normal-form', (text) => text.normalize('NFC')],
  ['spacing', (text) => text.replace(/[ \t]{2,}|\t/g, ' ')],
]

/** The lines of `view` on which `needle` lies in `text`, which has the same lines. */
function linesOf(view: Buffer, text: string, needle: string): Range | undefined {
  const at = needle.trim() === '' ? -1 : text.indexOf(needle)
  if (at === -1) return undefined
  const range = { start: 0, end: lineEnd(view, 0) }
  const last = at + needle.length - 1
  for (let end = text.indexOf('\n'); end !== -1 && end < last; end = text.indexOf('\n', end + 1)) {
    if (end < at) range.start = range.end + 1
    range.end = lineEnd(view, range.end + 1)
  }
  return range
}

const TABLE_BITS = 20
const GRAM = 4
const slotAt = (bytes: Buffer, at: number): number => Math.imul(bytes.readInt32LE(at), 0x9e3779b1) >>> (32 - TABLE_BITS)

/** The stretch that shares the most four-byte runs with `needle`, in one pass over the view. */
function nearestRange(view: Buffer, needle: Buffer): Range | undefined {
  const width = needle.length - GRAM + 1
  if (width < 1) return undefined
  const wanted = new Uint32Array(1 << TABLE_BITS)
  const add = (slot: number, amount: number, counts: Uint32Array): number =>
    (counts[slot] = (counts[slot] ?? 0) + amount)
  for (let at = 0; at < width; at++) add(slotAt(needle, at), 1, wanted)

  // A run counts only as often as the needle has it, or indentation would outweigh everything else.
  const present = new Uint32Array(wanted.length)
  let [shared, best, bestEnd] = [0, 0, 0]
  for (let at = 0; at + GRAM <= view.length; at++) {
    if (at >= width) {
      const leaving = slotAt(view, at - width)
      if (wanted[leaving] && add(leaving, -1, present) < wanted[leaving]) shared--
    }
    const entering = slotAt(view, at)
    if (wanted[entering] && add(entering, 1, present) <= wanted[entering] && ++shared > best) {
      best = shared
      bestEnd = at + GRAM
    }
  }
  return best >= width / 4 ? { start: Math.max(0, bestEnd - needle.length), end: bestEnd } : undefined
}

export function diagnose(view: Buffer, oldText: string): Diagnosis {
  if (view.length === 0) return { cause: 'empty-file' }
  const shown = (range: Range | undefined): string | undefined =>
    range && excerpt(view, [range], lineNumbers(view, [range.start])[0] ?? 1)
  const text = view.toString()

  const bare = oldText.replace(LINE_NUMBER, '')
  const bareLines = bare === oldText ? undefined : linesOf(view, text, bare)
  if (bareLines) return { cause: 'line-numbers', lines: shown(bareLines) }

  for (const [cause, blur] of BLURS) {
    const range = linesOf(view, blur(text), blur(oldText))
    if (!range) continue
    const hasTabs = oldText.includes('\t') || view.subarray(range.start, range.end).includes('\t')
    return { cause: cause === 'spacing' && hasTabs ? 'tabs' : cause, lines: shown(range) }
  }

  const cause = /^ {2,}\d+\t/.test(oldText) ? 'line-numbers' : undefined
  return { cause, lines: shown(nearestRange(view, Buffer.from(bare))) }
}
