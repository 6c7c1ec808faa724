import fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { createDiffer } from '../../../src/main/text/diff/differ'
import { applyEdits } from '../../../src/main/text/edit/apply-edits'
import { foldLineEnds, textViewOf } from '../../../src/main/text/encoding'
import { readLines } from '../../../src/main/text/read-lines'
import { spliceView } from '../../../src/main/text/splice-view'

const FORMS = [
  { name: 'utf-8', bom: [], letters: 'é猫😀“' },
  { name: 'utf-8', bom: [0xef, 0xbb, 0xbf], letters: 'é猫😀' },
  { name: 'utf-16le', bom: [0xff, 0xfe], letters: 'é上😀' },
  { name: 'utf-16be', bom: [0xfe, 0xff], letters: 'é上😀' },
  { name: 'windows-1252', named: 'windows-1252', bom: [], letters: 'é€“' },
  { name: 'shift_jis', named: 'shift_jis', bom: [], letters: '表ソ猫' },
  { name: 'gb18030', named: 'gb18030', bom: [], letters: 'é猫😀' },
]
const RUNS = { numRuns: 600 }

const textOf = (letters, ends = ['\n', '\r\n', '\r']) =>
  fc
    .array(fc.constantFrom('a', 'bc', ' ', '\t', '$&', '"', ...letters, ...ends), { maxLength: 16 })
    .map((parts) => parts.join(''))
const encoded = ({ name }, text) => iconv.encode(text, name)
const fileOf = (form, text) => Buffer.concat([Buffer.from(form.bom), encoded(form, text)])

/** The marks make the match unique, and keep it from beginning or ending inside a line end. */
const edits = fc.constantFrom(...FORMS).chain((form) => {
  const text = textOf(form.letters)
  const marked = text.map((inner) => `<${inner}>`)
  return fc.record({ form: fc.constant(form), head: text, old: marked, next: marked, tail: text })
})

function apply({ form, head, old, next, tail }) {
  const before = fileOf(form, head + old + tail)
  const edit = { oldText: foldLineEnds(old), newText: next, all: false }
  return { before, after: applyEdits({ bytes: before, encoding: form.named, edits: [edit] }).bytes }
}

test('an edit gives the text that was asked for, and the bytes outside it are identical', () => {
  fc.assert(
    fc.property(edits, (edit) => {
      const { form, head, next, tail } = edit
      const { after } = apply(edit)
      const [start, end] = [fileOf(form, `${head}<`), encoded(form, `>${tail}`)]
      expect(after.subarray(0, start.length)).toEqual(start)
      expect(after.subarray(-end.length)).toEqual(end)
      expect(textViewOf(after, form.named)).toBe(foldLineEnds(head + next + tail))
    }),
    RUNS,
  )
})

test("a card's hunks, applied to the old text, give the new text", async () => {
  const differ = createDiffer()
  const linesOf = (bytes, encoding) =>
    textViewOf(bytes, encoding)
      .match(/[^\n]*\n|[^\n]+/g)
      .map((line) => line.replace('\n', ''))
  await fc.assert(
    fc.asyncProperty(edits, async (edit) => {
      const { before, after } = apply(edit)
      const encoding = edit.form.named
      const { body } = await differ.describe({
        path: 'a.txt',
        before: { bytes: before },
        after: { bytes: after },
        encoding,
      })
      const lines = linesOf(before, encoding)
      for (const hunk of body.hunks.toReversed()) {
        const kept = hunk.lines.filter((line) => !line.startsWith('-')).map((line) => line.slice(1))
        lines.splice(hunk.oldStart - 1, hunk.oldLines, ...kept)
      }
      expect(lines).toEqual(linesOf(after, encoding))
    }),
  )
  await differ.close()
})

test('changing words leaves every line end, curly quote and escape between them as it was', () => {
  const spellings = [
    [
      ['\r\n', '\n'],
      ['\n', '\n'],
      [' “', ' "'],
      ['” ', '" '],
      ['’', "'"],
      [' "', ' "'],
    ],
    [
      ['\r', '\n'],
      ['\n', '\n'],
      [' \\u00E9 ', ' é '],
      [' é ', ' \\u00e9 '],
      [' ü ', ' ü '],
    ],
  ]
  const words = fc
    .constantFrom(...spellings)
    .chain((gaps) =>
      fc.array(fc.record({ gap: fc.constantFrom(...gaps), changes: fc.boolean() }), { minLength: 1, maxLength: 12 }),
    )
  fc.assert(
    fc.property(words, (parts) => {
      const spell = (side, isNew) =>
        parts.map(({ gap, changes }, at) => `${isNew && changes ? 'new' : 'old'}${at}${gap[side]}`).join('') + 'end'
      const edit = { oldText: spell(1, false), newText: spell(1, true), all: false }
      expect(applyEdits({ bytes: Buffer.from(spell(0, false)), edits: [edit] }).bytes.toString()).toBe(spell(0, true))
    }),
    RUNS,
  )
})

test('among random bytes an ASCII edit changes its own bytes and no others', () => {
  const noise = fc.uint8Array({ maxLength: 60 })
  fc.assert(
    fc.property(noise, noise, (head, tail) => {
      const around = (word) => Buffer.concat([Buffer.from('#'), head, Buffer.from(` ${word} `), tail])
      const { bytes } = applyEdits({
        bytes: around('wanted'),
        edits: [{ oldText: 'wanted', newText: 'given', all: false }],
      })
      expect(bytes).toEqual(around('given'))
    }),
    RUNS,
  )
})

test('replace_all is split and join on the text view, and otherwise one match is needed', () => {
  const short = fc.stringMatching(/^[ab\n]{1,3}$/)
  fc.assert(
    fc.property(fc.stringMatching(/^[ab\r\n]{0,20}$/), short, short, fc.boolean(), (file, oldText, newText, all) => {
      const view = foldLineEnds(file)
      const count = [...view].filter((_, at) => view.startsWith(oldText, at)).length
      const outcome = applyEdits({ bytes: Buffer.from(file), edits: [{ oldText, newText, all }] })
      if (count === 0) expect(outcome.fault.kind).toBe('not-found')
      else if (count > 1 && !all) expect(outcome.fault).toMatchObject({ kind: 'ambiguous', count })
      else expect(textViewOf(outcome.bytes)).toBe(view.split(oldText).join(newText))
    }),
    { numRuns: 1000 },
  )
})

test("a person's text becomes the file's text view, and no change to it changes no byte", () => {
  fc.assert(
    fc.property(edits, ({ form, head, tail }) => {
      const before = fileOf(form, head)
      expect(textViewOf(spliceView(before, tail, form.named), form.named)).toBe(foldLineEnds(tail))
      expect(spliceView(before, foldLineEnds(head), form.named)).toEqual(before)
    }),
    RUNS,
  )
})

test('a page of lines is those lines of the text view', () => {
  fc.assert(
    fc.property(
      edits,
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: 1, max: 5 }),
      ({ form, head }, first, limit) => {
        const lines = foldLineEnds(head).match(/[^\n]*\n|[^\n]+/g) ?? []
        const rows = lines.map((line, at) => `${String(at + 1).padStart(6)}\t${line.replace('\n', '')}`)
        expect(readLines({ bytes: fileOf(form, head), encoding: form.named, first, limit })).toMatchObject({
          text: rows.slice(first - 1, first - 1 + limit).join('\n'),
          total: lines.length,
        })
      },
    ),
    RUNS,
  )
})
