import { execFileSync } from 'node:child_process'
import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hashSync } from '../../src/main/support/hash'
import { scratch } from '../support/fixtures'
import oneEdit from './engine/one-edit?modulePath'

const SIZES_MB = [5, 10, 25, 50]
const LINE_BYTES = 50

/** `mark` stands in 100,000 lines, whatever the size. */
function linesOf(megabytes, end) {
  const count = (megabytes * 1e6) / LINE_BYTES
  const word = (at) => (at % (count / 100_000) < 1 ? 'mark' : 'item')
  const line = (at) =>
    `const value_${at}_ = compute('${word(at)}')`.padEnd(LINE_BYTES - 1 - end.length, '/') + `;${end}`
  return Array.from({ length: count }, (_, at) => line(at)).join('')
}

const rename = { old_string: 'value_90000_ =', new_string: 'renamed =' }
const CASES = {
  'one edit': { end: '\n', edit: rename },
  'one edit, CRLF': { end: '\r\n', edit: rename },
  'one edit, one long line': { end: ' ', edit: rename },
  'replace_all, 100,000 matches': { end: '\n', edit: { old_string: 'mark', new_string: 'marked', replace_all: true } },
  'a miss, diagnosed': { end: '\n', edit: { old_string: 'let value_90000_ = compute(', new_string: '' }, misses: true },
}

/** Linux hands a process's peak memory down to the child that it starts, so a small one stands between. */
function run(root, edit) {
  const relay = 'require("child_process").execFileSync(process.execPath, process.argv.slice(1), { stdio: "inherit" })'
  const job = JSON.stringify({ root, input: { file_path: 'large.js', ...edit } })
  return JSON.parse(execFileSync(process.execPath, ['-e', relay, oneEdit, job], { encoding: 'utf8' }))
}

const rowOf = ({ ms, peakMb, stallMs }, megabytes) => ({
  'file MB': megabytes,
  'Edit ms': Math.round(ms),
  'ms per MB': Number((ms / megabytes).toFixed(1)),
  'added peak MB': Math.round(peakMb),
  'longest stall ms': Math.round(stallMs),
})

test('the time and memory of computing an edit, by the size of the file', () => {
  const { root } = scratch()
  const path = join(root, 'large.js')
  const rows = []
  for (const [name, { end, edit, misses }] of Object.entries(CASES)) {
    for (const megabytes of SIZES_MB) {
      const text = linesOf(megabytes, end)
      writeFileSync(path, text)
      const result = run(root, edit)
      if (misses)
        expect(result).toMatchObject({
          refusal: 'not-found',
          content: expect.stringContaining('90001\tconst value_90000_'),
        })
      else expect(result.written).toBe(hashSync(text.replaceAll(edit.old_string, edit.new_string)))
      if (edit.replace_all) expect(result.content).toContain('100000 replacements')
      rows.push({ case: name, ...rowOf(result, megabytes) })
    }
  }

  // Growing a file this way takes no room on the disk.
  truncateSync(path, 300e6)
  const refused = run(root, rename)
  expect(refused.refusal).toBe('too-large')
  console.table([...rows, { case: 'past the limit, refused', ...rowOf(refused, 300) }])
})
