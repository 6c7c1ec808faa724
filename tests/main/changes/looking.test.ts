import { existsSync, lstatSync, readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { changesOfTurn } from '../../../src/main/changes/turn-changes'
import { viewFile } from '../../../src/main/changes/view-file'
import { hunksIn } from '../../../src/shared/diff'
import { scratch } from '../../support/fixtures'
import { command, edit, isWindows, shell } from '../workspace/helpers'
import { committed, openChanges, text } from './harness'

const authorsOf = (makers: { author: string }[]) => makers.map(({ author }) => author).join(' ')

test.skipIf(isWindows)('lists what differs from the last commit, with a move as one file', async () => {
  const stet = await openChanges(committed({ a: text(), gone: 'gone\n', old: text({ 1: 'old' }), run: 'x\n' }))
  shell(stet.workspace, 'rm gone old; chmod +x run; ln -s a link; git init -q nested; echo > nested/x')
  stet.put({ a: text({ 2: 'two' }), 'in/new': text({ 1: 'old', 9: 'nine' }), picture: Buffer.of(0, 1) })
  expect(await stet.listed()).toEqual([
    'modified a',
    'deleted gone',
    'old > in/new',
    'added link',
    'added picture',
    'modified run',
  ])
  expect(await stet.diff('in/new')).toMatchObject({ movedFrom: 'old', counts: { added: 1, removed: 1 } })
  expect((await stet.diff('run')).notes).toMatchObject([{ kind: 'mode' }])
  expect((await stet.diff('link')).body).toMatchObject({ description: 'Before: nothing. After: a link to a.' })

  for (const { path, version } of await stet.changes.list('commit'))
    await stet.changes.revert('commit', { path, version })
  expect(stet.git('status', '--short')).toBe('?? nested/\n')
})

test.skipIf(isWindows)('says who made each hunk, through a move, and what the timeline does not know', async () => {
  const place = committed({ a: text() })
  shell(place, "sed -i.bak 's/^line 1$/mine/' a; rm a.bak")
  const stet = await openChanges(place)
  await edit(stet.workspace, { a: text({ 1: 'mine', 12: 'agent', 28: 'first' }) })
  await command(stet.workspace, 'mv a b')
  stet.put({ b: text({ 1: 'mine', 12: 'agent', 28: 'second' }) })
  const diff = await stet.diff('b')
  expect(hunksIn(diff).map(({ id }) => authorsOf(diff.hunks[id].makers))).toEqual(['earlier', 'agent', 'agent outside'])
  expect(authorsOf(diff.makers)).toBe('earlier agent command outside')
  expect(await stet.listed(2)).toEqual(['a > b'])
  expect(authorsOf((await stet.diff('b', 2)).makers)).toBe('command outside')

  await stet.commit({ b: [1] })
  expect(authorsOf((await stet.diff('b')).makers)).toBe('earlier agent outside')
})

test('with no git, reverts one hunk since an entry as one entry, and refuses what is stale', async () => {
  const stet = await openChanges(scratch({ a: text({}, '\r\n') }))
  expect(await stet.gitState()).toEqual({ head: null, moves: [] })
  await expect(stet.listed()).rejects.toThrow('in no git repository')
  expect(await stet.listed(1)).toEqual([])
  await edit(stet.workspace, { a: text({ 2: 'two', 20: 'twenty' }, '\r\n') })
  const seen = await stet.diff('a', 1)
  const [first, second] = hunksIn(seen).map(({ id }) => ({ path: 'a', version: seen.version, hunk: id }))

  const entry = await stet.changes.revert(1, first)
  expect(stet.workspace.timeline.entry(entry)).toMatchObject({ id: 2, author: 'user', label: 'Revert a hunk of a' })
  await expect(stet.changes.revert(1, second)).rejects.toThrow('a has changed since you saw it')
  expect(stet.read('a')).toBe(text({ 20: 'twenty' }, '\r\n'))

  stet.put({ a: `top\r\n${stet.read('a')}` })
  const contents = { from: seen.contents.new, to: (await stet.diff('a', 1)).contents.new }
  expect(await Promise.all([20, 2].map((line) => stet.changes.followLine({ ...contents, line })))).toEqual([21, null])
})

test.skipIf(isWindows)("looking writes nothing in .git, and runs none of the repository's programs", async () => {
  const place = committed({ '.gitattributes': '*.up filter=a=b diff=x\n', 'f.up': 'F\n', same: 's\n', old: text() })
  const stet = await openChanges(place)
  const ran = join(place.home, 'ran')
  stet.script('.git/mark', `echo "$0 $*" >> '${ran}'; cat`)
  stet.script('.git/hooks/post-index-change', `echo hook >> '${ran}'`)
  const keys = [
    'core.fsmonitor',
    'diff.external',
    'diff.x.textconv',
    'gpg.program',
    'filter.a=b.clean',
    'filter.a=b.smudge',
  ]
  for (const key of keys) stet.git('config', key, join(place.root, '.git/mark'))
  for (const key of ['filter.a=b.required', 'log.showSignature', 'core.splitIndex']) stet.git('config', key, 'true')
  shell(place, 'mv old new; echo G > f.up')
  utimesSync(join(place.root, 'same'), 1, 1)
  const stamps = () =>
    ['', ...readdirSync(join(place.root, '.git'), { recursive: true, encoding: 'utf8' })].map(
      (name) => `${name} ${lstatSync(join(place.root, '.git', name)).mtimeMs}`,
    )
  const before = stamps()

  expect(await stet.listed()).toEqual(['modified f.up', 'old > new'])
  expect(await stet.diff('f.up')).toMatchObject({ canRevert: false, body: { description: /own filter "a=b"/ } })
  expect((await stet.gitState()).head).toMatchObject({ branch: 'main' })
  expect([existsSync(ran), stamps()]).toEqual([false, before])
})

test('knows who moved and edited a file at once', async () => {
  const stet = await openChanges(committed({ a: text() }))
  await stet.listed()
  stet.git('mv', 'a', 'b')
  stet.put({ b: text({ 30: 'last' }) })
  expect(await stet.diff('b')).toMatchObject({ movedFrom: 'a', makers: [{ author: 'outside' }] })
})

test('with git not installed, there is no repository', async () => {
  const stet = await openChanges(committed({ a: 'a' }))
  vi.stubEnv('PATH', '')
  expect(await stet.gitState().finally(vi.unstubAllEnvs)).toEqual({ head: null, moves: [] })
})

test('gives commits and checkouts for the timeline', async () => {
  const stet = await openChanges(committed({ a: 'a' }))
  stet.git('checkout', '--quiet', '-b', 'side')
  stet.git('commit', '--quiet', '--allow-empty', '--message', 'fix: a/é')
  const { head, moves } = await stet.gitState()
  expect(head).toMatchObject({ branch: 'side', commit: moves[0].commit })
  expect(moves.slice(0, 2)).toMatchObject([
    { kind: 'commit', text: 'fix: a/é' },
    { kind: 'checkout', text: 'side' },
  ])
})

test("a turn's files are its own net change", async () => {
  const { workspace, put } = await openChanges(scratch({ a: 'a', b: 'b' }))
  const cause = { author: 'agent', label: 'Edit', conversation: 'c' } as const
  await edit(workspace, { a: 'A', b: 'B' }, cause)
  put({ mine: 'x' })
  await workspace.sweep()
  await edit(workspace, { b: 'b' }, cause)
  const of = (after: number, before?: number) =>
    changesOfTurn(workspace, { conversation: 'c', message: 'm', after, before })
  expect(await of(0)).toMatchObject({ fileCount: 1, files: [{ path: 'a' }] })
  expect([(await of(0, 2))?.fileCount, await of(3)]).toEqual([2, null])
})

test('views a file by its path or the end of it, from the draft first, and nothing outside', async () => {
  const { root } = scratch({ 'src/a.ts': 'a\r\n', 'src/b.ts': 'b', 'lib/b.ts': 'b', bin: Buffer.of(0) })
  const draft = new Map([
    ['src/new.ts', { kind: 'file', hash: 'h', size: 3 } as const],
    ['lib/gone.ts', null],
  ])
  const findFiles = async () => ['src/a.ts', 'src/b.ts', 'lib/b.ts']
  const view = (path: string) => viewFile({ root, draft, findFiles, read: async () => Buffer.from('new') }, path)
  expect(await view('a.ts')).toEqual({ path: 'src/a.ts', text: 'a\n', isFromDraft: false })
  expect(await view(join(root, 'src/new.ts'))).toEqual({ path: 'src/new.ts', text: 'new', isFromDraft: true })
  const refusals = { 'b.ts': 'Several', '../home/x': 'outside', bin: 'not a text', 'lib/gone.ts': 'deletes', x: 'no x' }
  for (const [path, words] of Object.entries(refusals)) await expect(view(path)).rejects.toThrow(words)
})
