import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readHead } from '../../../src/main/workspace/git-head'
import { scratch } from '../../support/fixtures'
import { git } from '../../support/git'

describe.each(['sha1', 'sha256'])('with %s hashes', (format) => {
  function repository() {
    const { root } = scratch({ 'inner/a.txt': 'a\n' })
    git(root, 'init', '--quiet', '--initial-branch=größe/main', `--object-format=${format}`)
    return root
  }
  function commit(folder: string) {
    git(folder, 'commit', '--quiet', '--allow-empty', '--message', folder)
    return git(folder, 'rev-parse', 'HEAD').slice(0, 10)
  }

  test('HEAD is read when unborn, loose, packed and detached, also from a folder below', async () => {
    const root = repository()
    expect(await readHead(root)).toBe('größe/main')
    const first = commit(root)
    expect(await readHead(join(root, 'inner'))).toBe(`größe/main at ${first}`)
    git(root, 'pack-refs', '--all')
    expect(await readHead(root)).toBe(`größe/main at ${first}`)
    const second = commit(root)
    expect(await readHead(root)).toBe(`größe/main at ${second}`)
    git(root, 'checkout', '--quiet', '--detach', first)
    expect(await readHead(root)).toBe(first)
  })

  test('a worktree and a submodule have a HEAD of their own', async () => {
    const [root, other] = [repository(), repository()]
    commit(root)
    git(root, 'worktree', 'add', '--quiet', '-b', 'side', 'tree')
    const inTree = commit(join(root, 'tree'))
    expect(await readHead(join(root, 'tree'))).toBe(`side at ${inTree}`)
    const inModule = commit(other)
    git(root, '-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', other, 'module')
    expect(await readHead(join(root, 'module'))).toBe(`größe/main at ${inModule}`)
  })
})

test.each(['', 'nonsense', 'ref: ', 'ref: refs/heads/../../HEAD'])('a HEAD of %j names no commit', async (text) => {
  const { root } = scratch({ '.git/HEAD': text })
  expect(await readHead(root)).not.toContain(' at ')
})

// Elsewhere than on Windows, two leading slashes lead to the local folder, which shows whether it was opened.
test.skipIf(process.platform === 'win32')('a UNC path is not followed, also from a second file', async () => {
  const { root } = scratch({ 'share/HEAD': 'ref: refs/heads/reached', 'project/a.txt': '' })
  const project = join(root, 'project')
  const headWith = (pointer: string) => {
    rmSync(join(project, '.git'), { force: true })
    writeFileSync(join(project, '.git'), `gitdir: ${pointer}\n`)
    return readHead(project)
  }
  writeFileSync(join(root, 'second'), `gitdir: /${root}/share\n`)
  expect(await headWith(`${root}/share`)).toBe('reached')
  expect(await headWith(`/${root}/share`)).toBe('')
  expect(await headWith('../second')).toBe('')
})
