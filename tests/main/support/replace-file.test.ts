import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { replaceFile } from '../../../src/main/support/replace-file'
import { scratch } from '../../support/fixtures'

test.skipIf(process.platform === 'win32')('a link stays a link, and the file gets the mode', () => {
  const { root } = scratch({ real: 'old' })
  const [real, link] = [join(root, 'real'), join(root, 'link')]
  symlinkSync(real, link)
  replaceFile(link, 'new', { mode: 0o600 })
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, 'utf8')]).toEqual([true, 'new'])
  expect(lstatSync(real).mode & 0o777).toBe(0o600)
})

test('a failure leaves no temporary file', () => {
  const { root } = scratch({ 'folder/a': 'a' })
  expect(() => replaceFile(join(root, 'folder'), 'new')).toThrow()
  expect(readdirSync(root)).toEqual(['folder'])
})
