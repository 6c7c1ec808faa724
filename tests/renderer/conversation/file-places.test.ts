import { expect, test } from 'vitest'
import { linkFilePlaces, placeLinked, placeNamed } from '../../../src/renderer/conversation/markdown/file-places'

test.each([
  ['src/a.ts:12:5', 'src/a.ts', 12, 12],
  ['a é.txt:3-9', 'a é.txt', 3, 9],
  ['C:\\app\\a.cs#L3-L4', 'C:\\app\\a.cs', 3, 4],
  ['Makefile:1', 'Makefile', 1, 1],
])('%s names a place', (text, path, line, lastLine) => {
  expect(placeNamed(text)).toEqual({ path, line, lastLine })
  expect(placeLinked(encodeURI(text))).toEqual({ path, line, lastLine })
})

test('in prose, times, hosts and addresses are no places', () => {
  const value =
    'At 12:30 (src/a.ts:3), localhost:3000, example.com:80, 10.0.0.1:22, profile:2, ftp://a.b/c.ts:1 or b.py:4.'
  const tree: { type: string; children: { type: string; value: string; url?: string }[] } = {
    type: 'paragraph',
    children: [{ type: 'text', value }],
  }
  linkFilePlaces()(tree)
  expect(tree.children.flatMap(({ url }) => url ?? [])).toEqual(['src/a.ts:3', 'b.py:4'])
  expect(tree.children.map((node) => node.url ?? node.value).join('')).toBe(value)
})
