import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isForeignUncPath, resolvePath } from '../../../src/main/workspace/paths'
import { scratch } from '../../support/fixtures'

test('tells inside from outside, whether or not anything is there', () => {
  const { root, base } = scratch({ 'a/b': '' })
  const pathOf = (input: string) => resolvePath(root, input).path
  expect(['a/b', join(root, 'a/new/c'), './a/../x', '.', '..x', 'a/b/under'].map(pathOf)).toEqual([
    ...['a/b', 'a/new/c', 'x', '', '..x', 'a/b/under'],
  ])
  expect(['..', '../home/x', `${root}-2/x`, base].map(pathOf)).toEqual(Array(4).fill(undefined))
})

test('refuses UNC paths and NUL', () => {
  const { root } = scratch()
  for (const input of ['\\\\host\\share', '//host/share', '\\/host', '\\\\?\\UNC\\host', '\\??\\UNC\\host']) {
    expect(() => resolvePath(root, input)).toThrow(/UNC/)
  }
  expect(() => resolvePath(root, 'a\0b')).toThrow(/NUL/)
})

test('a project on a share may name that share, and no other', () => {
  const isForeign = (input: string) => isForeignUncPath(input, String.raw`\\wsl.localhost\Kali\home\me\app`)
  const own = [String.raw`\\wsl.localhost\Kali\home\me\app\a.ts`, '//WSL.localhost/kali/home/me/app', 'C:\\a', 'a']
  const others = [
    ...['//wsl.localhost', '//wsl.localhost/Kali2/a', '//wsl.localhost.example/Kali/a', '//wsl.localhost@80/Kali/a'],
    ...['//wsl.localhost/\u212Aali/a', '///wsl.localhost/Kali/a', String.raw`\\?\UNC\wsl.localhost\Kali\a`],
  ]
  expect([...own, ...others].filter(isForeign)).toEqual(others)
  expect(isForeignUncPath(String.raw`\\?\UNC\other\a`, String.raw`\\?\UNC\host\a`)).toBe(true)
})

test('resolves links, also dangling ones, and names a loop', () => {
  const place = scratch({ 'real/a': '' })
  const { root, base } = place
  for (const [name, target] of Object.entries({ dir: 'real', dangling: 'dir/new', out: '../away/x', loop: 'loop' }))
    symlinkSync(target, join(root, name))
  expect(resolvePath(root, 'dir/a')).toEqual({ absolute: join(root, 'real/a'), path: 'real/a', given: 'dir/a' })
  expect(resolvePath(root, 'dangling/under').path).toBe('real/new/under')
  expect(resolvePath(root, 'out')).toEqual({ absolute: join(base, 'away/x'), path: undefined, given: 'out' })
  expect(() => resolvePath(root, 'loop')).toThrow(/loop/)
})
