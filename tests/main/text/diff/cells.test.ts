import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createDiffer } from '../../../../src/main/text/diff/differ'
import { hunksIn } from '../../../../src/shared/diff'
import { numbered } from './arbitraries'
import { keptWhole, withoutHunks } from './subset'

const differ = createDiffer()
afterAll(differ.close)

const OUTPUT = { output_type: 'stream', name: 'stdout', text: ['1\n'] }
const cell = (id: string | undefined, source: string, rest = {}) => ({
  cell_type: 'code',
  id,
  metadata: {},
  outputs: [],
  source: source.split(/(?<=\n)/),
  ...rest,
})
const notebook = (cells: object[], { indent = 1, name = 'python' } = {}) => ({
  bytes: Buffer.from(
    `${JSON.stringify({ cells, metadata: { language_info: { name } }, nbformat: 4 }, null, indent)}\n`,
  ),
})
const change = (before: object[], after: object[]) => ({
  path: 'a.ipynb',
  before: notebook(before),
  after: notebook(after),
})

test('a notebook is shown by cell', async () => {
  const diff = await differ.describe(
    change(
      [cell('a', 'x = 1', { outputs: [OUTPUT] }), cell('b', 'same'), cell('c', 'gone'), cell('e', 'words')],
      [cell('a', 'x = 1\ny = 2'), cell('b', 'same'), cell('d', 'new'), cell('e', 'words', { cell_type: 'markdown' })],
    ),
  )
  expect(diff).toMatchObject({ counts: { added: 2, removed: 1 }, notes: [] })
  expect(diff.body).toMatchObject({
    kind: 'notebook',
    cells: [
      {
        cellId: 'a',
        change: 'modified',
        language: 'python',
        outputs: 'cleared',
        source: { hunks: [{ lines: [' x = 1', '+y = 2'] }] },
      },
      { cellId: 'c', index: 2, change: 'deleted' },
      { cellId: 'd', index: 2, change: 'added' },
      { cellId: 'e', cellType: 'markdown', previousCellType: 'code', source: { hunks: [] } },
    ],
  })
})

test('cells without ids are matched by content, so an insertion is one cell', async () => {
  const [one, two, added] = ['one', 'two', 'added'].map((source) => cell(undefined, source))
  const { body } = await differ.describe(change([one, two], [added, one, cell(undefined, 'two!')]))
  expect(body).toMatchObject({
    cells: [
      { index: 0, change: 'added' },
      { index: 2, change: 'modified' },
    ],
  })
})

test('what changes outside the sources is noted, and a broken notebook is shown as text', async () => {
  const after = notebook([cell('a', 'x', { metadata: { tags: ['hide'] } })], { name: 'julia' })
  const diff = await differ.describe({ path: 'a.ipynb', before: notebook([cell('a', 'x')]), after })
  expect(diff.notes.map(({ kind }) => kind)).toEqual(['metadata', 'metadata'])
  const broken = await differ.describe({ path: 'a.ipynb', before: after, after: { bytes: Buffer.from('{') } })
  expect(broken.body.kind).toBe('text')
})

test('any subset of hunks gives the notebook with just those changes, byte for byte', () => {
  const plan = fc.record({
    fate: fc.constantFrom('same', 'added', 'deleted', 'edited'),
    top: fc.boolean(),
    bottom: fc.boolean(),
  })
  return fc.assert(
    fc.asyncProperty(fc.array(plan, { maxLength: 5 }), fc.constantFrom(0, 1, 4), async (plans, indent) => {
      const build = (keeps: (choice: boolean) => boolean) =>
        notebook(
          plans.flatMap(({ fate, top, bottom }, index) => {
            // Side by side, a deleted and an added cell have no true order.
            const fence =
              fate === 'deleted' && plans.slice(0, index).some((each) => each.fate === 'added')
                ? [cell(`f${index}`, 'fence')]
                : []
            if (fate === (keeps(top) ? 'deleted' : 'added')) return fence
            const [first, last] = [top, bottom].map((choice) => fate === 'edited' && keeps(choice))
            const source = numbered(12, { 1: first ? 'top\n' : 'one\n', 12: last ? 'bottom' : 'twelve' })
            return [...fence, cell(`c${index}`, source, { outputs: first || last ? [] : [OUTPUT] })]
          }),
          { indent },
        )
      const input = { path: 'a.ipynb', before: build(() => false), after: build(() => true) }
      const diff = await differ.describe(input)
      const rejected = (diff.body.kind === 'notebook' ? diff.body.cells : []).flatMap(({ cellId, source }) => {
        const { top, bottom } = plans[Number(cellId.slice(1))]
        return source.hunks.filter((_, index) => !(index === 0 ? top : bottom))
      })
      expect(new Set(hunksIn(diff).map(({ id }) => id)).size).toBe(hunksIn(diff).length)
      const bytes = await withoutHunks(
        differ,
        input,
        rejected.map((hunk) => hunksIn(diff).indexOf(hunk)),
      )
      expect(bytes.toString()).toBe(build((kept) => kept).bytes.toString())
      const marked = await differ.describeKept({
        ...keptWhole(input),
        sides: { ...keptWhole(input).sides, kept: { bytes } },
      })
      expect(hunksIn(marked).map(({ mark }) => mark === 'rejected')).toEqual(
        hunksIn(diff).map((hunk) => rejected.includes(hunk)),
      )
    }),
    { numRuns: 150 },
  )
})

test('an amended cell changes nothing but its source', async () => {
  const input = change([cell('a', 'x'), cell('b', 'y')], [cell('a', 'x'), cell('b', 'z', { outputs: [OUTPUT] })])
  const rewording = { cellId: 'b', text: 'mine\ntoo\n' }
  expect(await differ.reword({ ...keptWhole(input), rewording })).toEqual({
    kept: notebook([cell('a', 'x'), cell('b', 'mine\ntoo', { outputs: [OUTPUT] })]).bytes,
  })
})
