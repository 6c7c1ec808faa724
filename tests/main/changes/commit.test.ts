import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hunksIn } from '../../../src/shared/diff'
import { scratch } from '../../support/fixtures'
import { commitAll, git, initRepository } from '../../support/git'
import { edit, isWindows, shell } from '../workspace/helpers'
import { committed, openChanges, text } from './harness'

test('commits chosen hunks and files, and leaves what was staged staged', async () => {
  const stet = await openChanges(committed({ a: text(), b: 'b\n', c: 'c\n' }))
  stet.put({ a: text({ 1: 'staged', 15: 'half' }), b: 'B\n' })
  stet.git('add', 'a', 'b')
  const whole = text({ 1: 'staged', 15: 'done', 30: 'later' })
  stet.put({ a: whole, c: 'C\n', d: 'd\n' })
  expect(await stet.listed()).toEqual(['modified a partly', 'modified b wholly', 'modified c', 'added d'])
  const diff = await stet.diff('a')
  expect(hunksIn(diff).map(({ id }) => diff.hunks[id].staged)).toEqual(['wholly', 'partly', undefined])

  const { commit } = await stet.commit({ a: [1], d: 'all' }, '#12 Mend\n\n--why')
  expect(stet.git('log', '-1', '--format=%H %B')).toBe(`${commit} #12 Mend\n\n--why\n\n`)
  expect(stet.git('show', 'HEAD:a')).toBe(text({ 15: 'done' }))
  expect(stet.git('show', ':a')).toBe(text({ 1: 'staged', 15: 'done' }))
  expect(stet.git('status', '--short')).toBe('MM a\nM  b\n M c\n')

  await stet.commit({ a: 'staged', b: 'all' })
  expect(stet.git('show', 'HEAD:a')).toBe(text({ 1: 'staged', 15: 'done' }))
  expect([stet.git('status', '--short'), stet.read('a')]).toEqual([' M a\n M c\n', whole])
})

test('a file that is chosen whole is no longer staged, also where it is as in the last commit', async () => {
  const stet = await openChanges(committed({ a: 'a\n', b: 'b\n' }))
  stet.put({ a: 'staged\n', planned: 'p\n' })
  stet.git('add', 'a')
  stet.git('add', '--intent-to-add', 'planned')
  stet.put({ a: 'a\n', b: 'B\n' })
  expect((await stet.diff('a')).canRevert).toBe(false)
  await stet.commit({ a: 'all', b: 'all' })
  expect(stet.git('status', '--short')).toBe(' A planned\n')
})

test('refuses a file that has changed since it was seen', async () => {
  const stet = await openChanges(committed({ a: 'a\n' }))
  stet.put({ a: 'seen\n' })
  const chosen = await stet.choose({ a: 'all' })
  stet.put({ a: 'else\n' })
  await expect(stet.commits.commit(chosen, 'No')).rejects.toThrow('a has changed since you saw it')
  expect(stet.git('log', '--format=%s')).toBe('Start\n')
})

test.skipIf(isWindows)('a hook that fails or is stopped loses nothing, and what one adds is committed', async () => {
  const stet = await openChanges(committed({ a: 'a\n', b: 'b\n', c: 'c\n' }))
  stet.put({ a: 'A\n', b: 'B\n' })
  stet.git('add', 'b')
  const index = () => readFileSync(join(stet.root, '.git/index'))
  const before = index()
  stet.script(
    '.git/hooks/pre-commit',
    'git diff --cached --name-only; printf "\\033[31mlint failed\\033[0m\\n" >&2; exit 1',
  )
  expect(await stet.commit({ a: 'all' })).toEqual({ commit: null, output: 'a\nlint failed\n' })

  stet.script('.git/hooks/pre-commit', 'echo waiting; sleep 600')
  const waiting = stet.commit({ a: 'all' })
  await expect.poll(() => stet.events).toContainEqual({ type: 'git.output', output: 'waiting\n' })
  await expect(stet.commit({ a: 'all' })).rejects.toThrow('being made already')
  await stet.commits.stop()
  expect([(await waiting).commit, index()]).toEqual([null, before])

  stet.script('.git/hooks/pre-commit', 'echo tidy | tee -a a c; git add a c')
  stet.script('.git/hooks/commit-msg', 'echo Checked >> "$1"')
  await stet.commit({ a: 'all' })
  expect(stet.git('show', '--format=%B', '--name-only')).toBe('Next\nChecked\n\n\na\nc\n')
  expect(stet.git('status', '--short')).toBe('M  b\n')
  expect(stet.workspace.entriesAfter(0).at(-1)).toMatchObject({ label: 'git commit', fileCount: 2 })
})

test.skipIf(isWindows)("signs with the person's program", async () => {
  const stet = await openChanges(committed({ a: 'a\n' }, { 'commit.gpgsign': 'true', 'gpg.program': '.git/sign' }))
  stet.put({ a: 'A\n' })
  stet.script('.git/sign', 'cat > /dev/null; exit 2')
  expect(await stet.commit({ a: 'all' })).toMatchObject({ commit: null, output: /failed to sign/ })
  stet.script('.git/sign', `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`)
  await stet.commit({ a: 'all' })
  expect(stet.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig signature')
})

test.each([
  ['true', '\n', '\r\n'],
  ['true', '\n', '\n'],
  ['input', '\n', '\r\n'],
  ['true', '\r\n', '\r\n'],
])('with autocrlf %s, stored %j and on disk %j, only the lines differ', async (autocrlf, stored, onDisk) => {
  const stet = await openChanges(committed({ a: text({}, stored) }))
  stet.git('config', 'core.autocrlf', autocrlf)
  stet.put({ a: text({ 1: 'one', 30: 'last' }, onDisk) })
  expect(await stet.diff('a')).toMatchObject({ counts: { added: 2, removed: 2 }, notes: [] })
  await stet.commit({ a: [0] })
  expect(stet.git('cat-file', 'blob', 'HEAD:a')).toBe(text({ 1: 'one' }, stored))
})

test.skipIf(isWindows)('in a trusted project, hunks go through the filters', async () => {
  const filters = { 'filter.up.clean': 'tr a-z A-Z', 'filter.up.smudge': 'tr A-Z a-z' }
  const stet = await openChanges(committed({ '.gitattributes': 'a filter=up\n', a: text() }, filters), true)
  stet.put({ a: text({ 1: 'one', 30: 'last' }) })
  await stet.commit({ a: [1] })
  expect(stet.git('cat-file', 'blob', 'HEAD:a')).toBe(text({ 30: 'last' }).toUpperCase())
  expect((await stet.diff('a')).counts).toEqual({ added: 1, removed: 1 })
})

test.skipIf(process.platform !== 'linux')(
  'makes the first commit, from a subfolder, of oddly named files',
  async () => {
    const names = ['-n', ':(glob)*', 'a "b"\n\tc', 'é']
    const { root: top, home } = scratch({
      outside: 'o',
      ...Object.fromEntries(names.map((name) => [`[app]/${name}`, name])),
    })
    const root = join(top, '[app]')
    writeFileSync(Buffer.from(`${root}/\xff`, 'latin1'), 'not UTF-8')
    initRepository(top)
    git(top, 'add', 'outside')
    const stet = await openChanges({ root, home })
    const listed = await stet.changes.list('commit')
    expect(listed.slice(0, 4).map(({ path }) => path)).toEqual(names)
    await stet.commit(Object.fromEntries(listed.slice(1).map(({ path }) => [path, 'all'])))
    expect(git(top, 'status', '--short')).toBe('A  outside\n?? [app]/-n\n')
  },
)

test.skipIf(isWindows)(
  'commits in a linked worktree, detached, a submodule and a folder in place of a file',
  async () => {
    const place = committed({ a: 'a\n', x: 'file\n' })
    const root = join(place.home, '../linked')
    git(place.root, 'worktree', 'add', '--quiet', '--detach', root)
    shell({ root }, 'mkdir sub; echo 1 > sub/s')
    commitAll(join(root, 'sub'))
    git(root, 'add', 'sub')
    git(root, 'commit', '--quiet', '--message', 'Add it')
    git(join(root, 'sub'), 'commit', '--quiet', '--allow-empty', '--message', 'On')
    shell({ root }, 'rm x; mkdir x; echo other > x/y')
    const stet = await openChanges({ root, home: place.home })
    expect(await stet.diff('sub')).toMatchObject({ canRevert: false, body: { description: /submodule/ } })
    await stet.commit({ sub: 'all', x: 'all', 'x/y': 'all' })
    expect([stet.git('status', '--short'), (await stet.gitState()).head?.branch]).toEqual(['', null])
    expect(git(place.root, 'log', '--format=%s')).toBe('Start\n')
  },
)

test('makes no commit in the middle of a merge or a rebase', async () => {
  const stet = await openChanges(committed({ a: 'a\n' }))
  for (const branch of ['side', 'other']) {
    stet.git('checkout', '--quiet', '-b', branch, 'main')
    stet.put({ a: `${branch}\n` })
    stet.git('commit', '--quiet', '--all', '--message', branch)
  }
  for (const operation of ['merge', 'rebase']) {
    expect(() => stet.git(operation, 'side')).toThrow()
    expect(await stet.changes.list('commit')).toMatchObject([{ path: 'a', isUnmerged: true }])
    await expect(stet.commit({ a: 'all' })).rejects.toThrow(`in the middle of a ${operation}`)
    stet.git(operation, '--abort')
  }
  expect(existsSync(join(stet.root, '.git/index.lock'))).toBe(false)
})

test("commits what a draft wrote without the person's own work in the same file", async () => {
  const stet = await openChanges(committed({ a: text(), b: 'b\n' }))
  const apply = async (tag: string, files: Record<string, string>) => {
    await edit(stet.workspace, files, { author: 'agent', label: 'Draft', tag })
    return stet.commits.commit({ tag }, tag)
  }
  stet.put({ a: text({ 1: 'mine' }), b: 'mine\n' })
  await apply('one', { a: text({ 1: 'mine', 20: 'drafted' }), c: 'c\n' })
  expect([stet.git('show', 'HEAD:a'), stet.git('status', '--short')]).toEqual([text({ 20: 'drafted' }), ' M a\n M b\n'])
  await expect(apply('two', { b: 'mine, drafted\n' })).rejects.toThrow('builds on work that is not committed')
})
