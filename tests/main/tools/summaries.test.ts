import { expect, test } from 'vitest'
import { FORMAT_1_TOOLS } from '../../../src/main/tools/format-1-tools'
import { summariseCall } from '../../../src/main/tools/summaries'

test.each([
  [
    'Read',
    { file_path: '/p/src/a.ts', offset: 10, limit: 5 },
    { verb: 'Read', path: 'src/a.ts', aside: 'lines 10–14' },
  ],
  ['Read', { file_path: '/p2/a.ts' }, { verb: 'Read', path: '/p2/a.ts' }],
  ['Read', { file_path: { not: 'text' }, offset: 'three' }, { verb: 'Read' }],
  ['Grep', { pattern: 'x', path: '/p', glob: '*.ts' }, { verb: 'Search', code: 'x', aside: 'in *.ts' }],
  ['LS', { path: '.' }, { verb: 'List', aside: 'the project folder' }],
  ['Invented', {}, { verb: 'Invented' }],
])('a call of %s with %j is put in words', (name, input, words) => {
  const { verb, path, code, aside } = summariseCall({ name, input }, FORMAT_1_TOOLS, '/p')
  expect({ verb, path, code, aside }).toEqual(words)
})
