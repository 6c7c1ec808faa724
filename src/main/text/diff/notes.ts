import type { DiffNote } from '../../../shared/diff'
import type { ByteLines, LineEnd } from './byte-lines'
import type { LineEdit } from './edits'
import { hiddenCharacterIn } from './hidden-characters'

const MOST_NOTES_OF_A_KIND = 20
const END_NAMES: Record<LineEnd, string> = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR', '': 'none' }

/** One edit with the text of its lines. */
interface Block extends LineEdit {
  removed: string[]
  added: string[]
}

export function modeNotes(before: number | undefined, after: number | undefined, isNew: boolean): DiffNote[] {
  if (after === undefined) return []
  const octal = (mode: number): string => (mode & 0o7777).toString(8)
  const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0
  if (isNew) return isExecutable(after) ? [{ kind: 'mode', message: `The file is executable (${octal(after)}).` }] : []
  if (before === undefined || octal(before) === octal(after)) return []
  const effect = isExecutable(after) ? ', which makes the file executable' : ', so the file is no longer executable'
  const message = `The mode changes from ${octal(before)} to ${octal(after)}`
  return [{ kind: 'mode', message: `${message}${isExecutable(before) === isExecutable(after) ? '' : effect}.` }]
}

/** What the lines of a diff would not show about the text that `after` brings. */
export function textNotes(before: ByteLines, after: ByteLines, edits: LineEdit[]): DiffNote[] {
  const blocks = edits.map((edit) => ({
    ...edit,
    removed: before.texts(edit.oldFrom, edit.oldTo),
    added: after.texts(edit.newFrom, edit.newTo),
  }))
  return [
    ...encodingNotes(before, after),
    ...lineEndNotes(before, after, blocks),
    ...finalNewlineNotes(before, after),
    ...capped(blocks.flatMap(whitespaceNotes), 'changes of white space alone'),
    ...capped(blocks.flatMap(hiddenCharacterNotes), 'lines with hidden characters'),
  ]
}

function capped(notes: DiffNote[], what: string): DiffNote[] {
  const firstLeftOut = notes[MOST_NOTES_OF_A_KIND]
  if (!firstLeftOut) return notes
  const message = `There are more ${what} from here on: ${notes.length - MOST_NOTES_OF_A_KIND} in all.`
  return [...notes.slice(0, MOST_NOTES_OF_A_KIND), { ...firstLeftOut, message }]
}

function encodingNotes(before: ByteLines, after: ByteLines): DiffNote[] {
  if (before.bytes.length > 0 && !before.sharesEncoding(after)) {
    return [{ kind: 'encoding', message: `The encoding changes from ${before.encodingName} to ${after.encodingName}.` }]
  }
  const notes: DiffNote[] = []
  if (!before.bom.equals(after.bom)) {
    notes.push({ kind: 'bom', message: `A byte order mark is ${after.bom.length > 0 ? 'added' : 'removed'}.` })
  }
  if (before.isInvalidUtf8() || after.isInvalidUtf8()) {
    notes.push({
      kind: 'encoding',
      message: 'The file is not valid UTF-8. Bytes that are not text are shown as \uFFFD.',
    })
  }
  return notes
}

function lineEndNotes(before: ByteLines, after: ByteLines, blocks: Block[]): DiffNote[] {
  const changes = new Map<string, { line: number; count: number }>()
  for (const { oldFrom, oldTo, newFrom, removed, added } of blocks) {
    const endByText = new Map(removed.map((text, index) => [text, before.endOf(oldFrom + index)]))
    const replaced = before.endsIn(oldFrom, oldTo)
    const around = replaced.size > 0 ? replaced : before.endsIn(oldFrom - 1, oldTo + 1)
    added.forEach((text, index) => {
      const end = after.endOf(newFrom + index)
      const isInPlace = removed.length === added.length && removed[index] === text
      const [usual = '\n'] = around.has(end) ? [end] : around
      const was = (isInPlace ? before.endOf(oldFrom + index) : endByText.get(text)) ?? usual
      if (end === was || end === '' || was === '') return
      const words = around.size > 0 ? `change from ${END_NAMES[was]} to ${END_NAMES[end]}` : `are ${END_NAMES[end]}`
      const change = changes.get(words) ?? { line: newFrom + index + 1, count: 0 }
      changes.set(words, { ...change, count: change.count + 1 })
    })
  }
  return [...changes].map(([words, { line, count }]) => ({
    kind: 'line-ends',
    message: `Line ends ${words} on ${count === 1 ? '1 line' : `${count} lines`}.`,
    line,
  }))
}

function finalNewlineNotes(before: ByteLines, after: ByteLines): DiffNote[] {
  if (after.count === 0 || before.lacksFinalEnd === after.lacksFinalEnd) return []
  const lost = before.count === 0 ? 'The file does not end with a newline.' : 'The newline at the end is removed.'
  const message = after.lacksFinalEnd ? lost : 'A newline is added at the end.'
  return [{ kind: 'final-newline', message, line: after.count }]
}

function whitespaceNotes({ removed, added, newFrom }: Block): DiffNote[] {
  const [was, is] = [removed.join('\n'), added.join('\n')]
  const squeeze = (text: string): string => text.replace(/\s+/g, '')
  if (removed.length === 0 || added.length === 0 || was === is || squeeze(was) !== squeeze(is)) return []
  return [{ kind: 'whitespace-only', message: 'Only white space changes here.', line: newFrom + 1 }]
}

function hiddenCharacterNotes({ removed, added, newFrom }: Block): DiffNote[] {
  const note = (index: number, message: string): DiffNote[] => [
    { kind: 'hidden-characters', message, line: newFrom + index + 1 },
  ]
  return added.flatMap((text, index) => {
    const hidden = hiddenCharacterIn(text)
    if (hidden) return note(index, `This line holds ${hidden}.`)
    const old = removed.length === added.length ? removed[index] : undefined
    if (old === undefined || old === text) return []
    const lost = hiddenCharacterIn(old)
    if (lost) return note(index, `This line loses ${lost}.`)
    return old.normalize() === text.normalize() ? note(index, 'Only the Unicode normal form of this line changes.') : []
  })
}
