import fc from 'fast-check'
import { expect, test } from 'vitest'
import { editCell, replaceCellSource } from '../../../src/main/text/notebook/edit'
import { readCells } from '../../../src/main/text/notebook/read-cells'

const asLines = (source) => source.match(/[^\n]*\n|[^\n]+/g) ?? []
const OUTPUTS = [{ name: 'stdout', output_type: 'stream', text: ['1\n'] }]

function cellOf({ type, source, id, hasRun }) {
  const [count, outputs] = type !== 'code' ? [] : hasRun ? [3, OUTPUTS] : [null, []]
  return { cell_type: type, execution_count: count, id, metadata: {}, outputs, source: asLines(source) }
}
const notebookOf = (cells, minor = 5) => ({ cells, metadata: {}, nbformat: 4, nbformat_minor: minor })
const edit = (text, job) => editCell({ bytes: Buffer.from(text), source: '', ...job })

test('an edited notebook is the one that its own writer would have saved, byte for byte', () => {
  const content = fc.record({
    type: fc.constantFrom('code', 'markdown'),
    source: fc.array(fc.constantFrom('a', '\n', '"', '\\', 'é', '😀', ']', ' ')).map((parts) => parts.join('')),
  })
  const layout = fc.record({
    indent: fc.constantFrom(0, 1, 2, 4, '\t'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    bom: fc.constantFrom('', '\ufeff'),
    minor: fc.constantFrom(4, 5),
  })
  const mode = fc.constantFrom('replace', 'insert', 'delete')
  fc.assert(
    fc.property(
      fc.array(content, { maxLength: 4 }),
      layout,
      mode,
      fc.nat(),
      content,
      (contents, form, mode, pick, sent) => {
        fc.pre(contents.length > 0 || mode !== 'delete')
        const save = (cells) =>
          form.bom + JSON.stringify(notebookOf(cells, form.minor), null, form.indent).replaceAll('\n', form.lineEnd)
        const idOf = (id) => (form.minor === 5 ? id : undefined)
        const cells = contents.map((each, at) => cellOf({ ...each, id: idOf(`c${at}`), hasRun: true }))
        const at = pick % (cells.length + (mode === 'delete' ? 0 : 1))
        const named = mode === 'insert' ? at - 1 : at
        const cellId = named < 0 ? undefined : (cells[named]?.id ?? `cell-${named}`)

        const outcome = edit(save(cells), { mode, cellId, ...sent })
        const added = mode === 'delete' ? [] : [cellOf({ ...sent, id: idOf(outcome.id) })]
        expect(outcome.bytes.toString()).toBe(save(cells.toSpliced(at, mode === 'insert' ? 0 : 1, ...added)))
      },
    ),
    { numRuns: 600 },
  )
})

test('spellings that JSON.stringify would change survive, in the cell and around it', () => {
  const other =
    '{"source": "x", "cell_type": "code", "metadata": {"2": 1.50, "1": "\\/"}, "outputs": [9007199254740993]}'
  const save = (source) => `{"cells": [${other}, {"source": ${source}, "cell_type": "raw", "metadata": {"n": 1e-07}}]}`
  const { bytes } = edit(save('["caf\\u00E9\\n", "b"]'), { mode: 'replace', cellId: 'cell-1', source: 'café\nñ' })
  expect(bytes.toString()).toBe(save('["caf\\u00E9\\n", "\\u00f1"]'))
})

test('a new cell takes the key order and the kind of source of its neighbours', () => {
  const cell = (source) => `{"source":"${source}","outputs":[],"cell_type":"code","metadata":{},"execution_count":null}`
  const { bytes } = edit(`{"nbformat":4,"cells":[${cell('a')}]}`, {
    mode: 'insert',
    cellId: 'cell-0',
    type: 'code',
    source: 'b\nc',
  })
  expect(bytes.toString()).toBe(`{"nbformat":4,"cells":[${cell('a')},${cell('b\\nc')}]}`)
})

test('a cell that becomes code loses its attachments', () => {
  const text = JSON.stringify(notebookOf([{ attachments: {}, ...cellOf({ type: 'markdown', source: 'a', id: 'm' }) }]))
  const { bytes } = edit(text, { mode: 'replace', cellId: 'm', type: 'code', source: 'a' })
  expect(JSON.parse(bytes).cells).toEqual([cellOf({ type: 'code', source: 'a', id: 'm' })])
})

test("a cell's own id wins over a position", () => {
  const text = JSON.stringify(notebookOf(['cell-1', 'b'].map((id) => cellOf({ type: 'code', source: id, id }))))
  expect(edit(text, { mode: 'delete', cellId: 'cell-1' })).toMatchObject({ index: 0 })
})

test.each([
  ['not-a-notebook', '{"cells": [', { mode: 'insert', type: 'code' }],
  ['not-a-notebook', '{"worksheets": []}', { mode: 'insert', type: 'code' }],
  ['needs-cell-type', '{"cells": []}', { mode: 'insert' }],
  ['needs-cell-id', '{"cells": []}', { mode: 'replace' }],
  ['no-such-cell', '{"cells": []}', { mode: 'replace', cellId: 'cell-1' }],
  ['no-such-cell', '{"cells": []}', { mode: 'delete', cellId: 'cell-0' }],
])('%s: %s', (kind, text, job) => expect(edit(text, job).fault.kind).toBe(kind))

test("a person's change to a source leaves the outputs", () => {
  const save = (source) =>
    Buffer.from(JSON.stringify(notebookOf([cellOf({ type: 'code', source, id: 'a', hasRun: true })])))
  expect(replaceCellSource(save('x'), 'a', 'y\nz')).toEqual(save('y\nz'))
  expect(() => replaceCellSource(save('x'), 'cell-1', 'y')).toThrow(/cannot be changed/)
})

test('cells are shown with their ids, and outputs are trimmed', () => {
  const outputs = [
    { output_type: 'display_data', data: { 'image/png': 'AAAA', 'text/plain': ['<Figure>'] } },
    { output_type: 'error', ename: 'Oops', evalue: 'no', traceback: ['\u001b[31mhere\u001b[0m'] },
    { output_type: 'stream', text: 'x'.repeat(9000) },
  ]
  const bytes = Buffer.from(
    JSON.stringify(notebookOf([{ ...cellOf({ type: 'code', source: 'go()', id: 'a' }), outputs }])),
  )
  const { text, isWhole } = readCells({ bytes, first: 1, limit: 10 })
  expect(text).toMatch(
    /^<cell id="a" type="code">\ngo\(\)\n<\/cell>\n<output>\n<Figure>\n\[image\/png not shown]\nOops: no\nhere\nx+\n\[trimmed/,
  )
  expect([text.length < 2500, isWhole]).toEqual([true, false])
})
