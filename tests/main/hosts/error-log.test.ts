import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { logPathOf, openErrorLog } from '../../../src/main/hosts/error-log'
import { scratch } from '../../support/fixtures'

test('the log has the kind and place of an error, and none of its words', () => {
  const { home } = scratch()
  const cause = Object.assign(new TypeError('key sk-ant-123'), { code: 'EBAD' })
  const log = openErrorLog(home)
  log('save', new Error('line of a file\n    at secret (file.txt:1:1)', { cause }))
  log('load', 'thrown secret')

  const text = readFileSync(logPathOf(home), 'utf8')
  expect(text).toMatch(
    /Could not save\nError\n {4}at .*error-log\.test\.ts[^]*caused by\nTypeError EBAD\n[^]*Could not load/,
  )
  expect(text).not.toMatch(/sk-ant|secret|line of a file/)
})
