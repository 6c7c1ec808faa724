import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createDiffer } from '../../../../src/main/text/diff/differ'
import { versions } from './arbitraries'

const differ = createDiffer()
afterAll(differ.close)

async function merge(base: string, ours: string, theirs: string, path?: string) {
  const [b, o, t] = [base, ours, theirs].map((text) => Buffer.from(text))
  const merged = await differ.merge({ path, base: b, ours: o, theirs: t })
  expect(await differ.merge({ path, base: b, ours: t, theirs: o })).toEqual(merged)
  return merged?.toString() ?? null
}

test('changes to different lines merge to exactly both, in any encoding and line ends', () => {
  const slot = fc.record({
    by: fc.constantFrom('nobody', 'ours', 'theirs', 'both'),
    removed: fc.nat(2),
    added: fc.nat(2),
    end: fc.constantFrom('\n', '\r\n', '\r'),
  })
  return fc.assert(
    fc.asyncProperty(versions, fc.array(slot), async ({ join, encode, words, encoding }, slots) => {
      const fileWith = (...authors: string[]) =>
        join(
          slots.flatMap(({ by, removed, added, end }, index) => {
            const [name, length] = authors.includes(by) ? ['new', added] : ['old', removed]
            const lines = Array.from({ length }, (_, line) => `${name} ${index}.${line}`)
            return [...lines, `fence ${index}`].map((text) => encode(text + words[index % words.length] + end))
          }),
        )
      const sides = { base: fileWith(), ours: fileWith('ours', 'both'), theirs: fileWith('theirs', 'both') }
      expect(await differ.merge({ ...sides, encoding })).toEqual(fileWith('ours', 'theirs', 'both'))
    }),
    { numRuns: 200 },
  )
})

test.each([
  ['a comment above a changed line', 'a\nb\n', 'a\nB\n', 'a\n# why\nb\n', 'a\n# why\nB\n'],
  ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['a BOM and a line', 'a\n', '\ufeffa\n', 'b\n', '\ufeffb\n'],
  ['a function that both add', 'x\ny\n}\n', 'x\ny\n}\nf {\n}\n', 'X\ny\n}\nf {\n}\n', 'X\ny\n}\nf {\n}\n'],
  ['the same line', 'a\n', 'b\n', 'c\n', null],
  ['two additions in one place', 'a\n', 'a\nb\n', 'a\nc\n', null],
  ['an addition to a block that is removed', 'x\ndef\n  one\ny\n', 'x\ny\n', 'x\ndef\n  one\n  two\ny\n', null],
  ['a line that both add', 'a\nb\n', 'a\nB\n', 'a\nB\nb\n', null],
  ['lines that would be joined', 'a\n', 'a', 'a\nb\n', null],
  ['a CR that would meet an LF', 'a\nb\n', 'a\rb\n', 'a\n\n', null],
  ['a change of all line ends', 'a\nb\n', 'a\r\nb\r\n', 'a\nB\n', null],
  ['binary files', '\0\na\n\nb\n', '\0\nA\n\nb\n', '\0\na\n\nB\n', null],
])('%s', async (_, base, ours, theirs, expected) => {
  expect(await merge(base, ours, theirs)).toBe(expected)
})

test('a merge that would break a notebook is a conflict', async () => {
  const cell = '{"cell_type":"raw"}'
  const notebook = (first: string, last: string) => `{"cells":[\n${first}\n \n${last}\n]}`
  const [base, ours, theirs] = [notebook('', cell), notebook(`${cell},`, cell), notebook('', '')]
  expect(await merge(base, ours, theirs)).toBe(notebook(`${cell},`, ''))
  expect(await merge(base, ours, theirs, 'a.ipynb')).toBeNull()
})

test('an edit that both sides made among repeated lines is made once', () => {
  const lines = fc.array(fc.constantFrom('}\n', '\n', 'a\n'), { maxLength: 5 }).map((each) => each.join(''))
  return fc.assert(
    fc.asyncProperty(lines, lines, lines, fc.boolean(), async (above, block, below, isAdded) => {
      const [without, withBlock] = [`top\nfence\n${above}${below}`, `top\nfence\n${above}${block}${below}`]
      const [base, ours] = isAdded ? [without, withBlock] : [withBlock, without]
      const theirs = ours.replace('top', 'TOP')
      expect([theirs, null]).toContain(await merge(base, ours, theirs))
    }),
    { numRuns: 500 },
  )
})

test('an edit does not merge into a file that was converted to another encoding meanwhile', async () => {
  const [base, ours] = ['café\n\na\n', 'café\n\nà\n'].map((text) => Buffer.from(text, 'latin1'))
  const theirs = Buffer.from('café\n\na\n')
  expect(await differ.merge({ base, ours, theirs, encoding: 'latin1' })).toBeNull()
  expect(await differ.merge({ base: theirs, ours: Buffer.from('café\n\nà\n'), theirs: base })).toBeNull()
})
