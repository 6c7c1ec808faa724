import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import type { Collected } from '../../../src/main/drafts/types'
import { hashSync } from '../../../src/main/support/hash'
import { isSettled } from '../../../src/main/workspace/disk'
import { danglingLink, isLinux, isWindows } from '../../support/system'
import { NONE, openFolders, reopenFolders, sh, statesIn } from './helpers'

const pathsOf = ({ changes }: Collected) => changes.map(({ path }) => path)
const read = (...path: string[]) => readFileSync(join(...path), 'utf8')
const INSTALLED = {
  'node_modules/dep/index.js': 'dep',
  'node_modules/dep/more.js': 'more',
  'node_modules/other/o.js': 'o',
}

test('copies files, links, modes, times, empty folders and odd names', async () => {
  const { root, folders } = await openFolders({ [isWindows ? 'a b/é.txt' : 'a b/é\n.txt']: 'odd', 'run.sh': 'echo' })
  sh(root, `mkdir empty; chmod 750 run.sh empty; ${danglingLink('nowhere', 'link')}; touch -t 202001010000 run.sh`)
  const progress: unknown[] = []
  const copy = await folders.open('one', { states: NONE, onProgress: (step) => progress.push(step) })
  expect(statesIn(copy.root)).toEqual(statesIn(root))
  expect(statSync(join(copy.root, 'run.sh')).mtimeMs).toBe(statSync(join(root, 'run.sh')).mtimeMs)
  expect(progress.at(-1)).toEqual({ done: 2, total: 2 })

  const { ino, ctimeMs } = statSync(join(copy.root, 'run.sh'))
  // Only Linux takes a name that is not UTF-8.
  const name = isLinux ? `"$(printf 'n\\377')"` : 'n'
  sh(root, `echo bytes > ${name}`)
  await copy.update(NONE)
  expect(sh(copy.root, `cat ${name}`)).toBe('bytes\n')
  expect(statSync(join(copy.root, 'run.sh'))).toMatchObject({ ino, ctimeMs })
})

test('what is lent, hidden or omitted is not copied, and never counts as deleted', async () => {
  const { folders } = await openFolders(
    {
      '.gitignore': '*.log\nsecrets\n',
      '.git/HEAD': 'ref',
      'app/.env': 'key',
      'app/a.txt': 'a',
      'pkg/node_modules/x.js': 'x',
      'secrets/key': 'key',
      'small.log': 'small',
      'big.log': Buffer.alloc(2 << 20),
    },
    { settings: { permissions: { allow: [], deny: ['Read(secrets/key)'] } } },
  )
  const copy = await folders.open('one', { states: NONE })
  expect(copy.notCopied()).toEqual({
    lent: ['.git', 'pkg/node_modules', 'secrets'],
    hidden: ['app/.env', 'secrets/key'],
    omitted: [{ path: 'big.log', reason: 'large' }],
  })
  expect([...statesIn(copy.root).keys()]).toEqual(['.gitignore', 'app', 'app/a.txt', 'pkg', 'small.log'])
  sh(copy.root, 'rm -r app pkg')
  expect(pathsOf(await copy.collect('test'))).toEqual(['app/a.txt'])
})

test('with no rule of its own, a project still has its secrets hidden, also in lent folders', async () => {
  const { folders } = await openFolders({ 'a/.ENV.local': '', 'a/.env.example': '', 'node_modules/dep/.env': '' })
  const copy = await folders.open('one', { states: NONE })
  expect(copy.notCopied().hidden).toEqual(['a/.ENV.local', 'node_modules/dep/.env'])
})

test.each(['whole', 'damaged'])('a free folder that was meddled with is mended, with its listings %s', async (kind) => {
  const { root, folders } = await openFolders({ 'a/1': '1', 'b/2': '2', 'c/3': '3' })
  const first = await folders.open('one', { states: NONE })
  await expect.poll(() => isSettled(statSync(join(first.root, 'a')), Date.now())).toBe(true)
  await folders.finish('one')
  sh(first.root, 'echo > a/stray; rm b/2; printf X > c/3')
  if (kind === 'damaged') truncateSync(join(first.root, '../listings.json'), 20)
  const second = await folders.open('two', { states: NONE })
  expect([second.root, statesIn(second.root)]).toEqual([first.root, statesIn(root)])
})

test('in a copy large enough for a second thread, every change is found and mended', async () => {
  const paths = Array.from({ length: 4200 }, (_, number) => `d${number % 100}/${number}`)
  const { root, folders } = await openFolders(Object.fromEntries(paths.map((path) => [path, 'old'])))
  const copy = await folders.open('one', { states: NONE })
  for (let round = 0; round < 4; round++) {
    const [ours, theirs] = [round, round + 4].map((first) => paths.slice(first, 100).filter((_, at) => at % 8 === 0))
    for (const path of ours) writeFileSync(join(copy.root, path), 'new')
    for (const path of theirs) writeFileSync(join(root, path), 'own')
    expect(pathsOf(await copy.collect('test')).sort()).toEqual(ours.sort())
    await copy.update(NONE)
    expect(statesIn(copy.root)).toEqual(statesIn(root))
  }
})

test('collects same-size writes and renames, with what the copy had before', async () => {
  const { root, folders, textOf } = await openFolders({ 'a.txt': 'one', 'old.txt': 'moved' }, { baselined: false })
  const copy = await folders.open('one', { states: NONE })
  sh(root, 'printf mine > a.txt')
  sh(copy.root, 'cp -p a.txt ref; printf two > a.txt; touch -r ref a.txt; rm ref; mv old.txt new.txt')
  const { changes, commit } = await copy.collect('test')
  expect(changes).toMatchObject([
    { path: 'a.txt' },
    { path: 'new.txt', movedFrom: 'old.txt' },
    { path: 'old.txt', after: null },
  ])
  expect([await textOf(changes[0].before), await textOf(changes[0].after)]).toEqual(['one', 'two'])
  await commit()
  expect(pathsOf(await copy.collect('test'))).toEqual([])
})

test("leftovers stay until the draft is finished, and the project's ignore rules judge them", async () => {
  const { folders } = await openFolders({ '.gitignore': 'dist\n*.log\n', 'kept.log': 'old' })
  const copy = await folders.open('one', { states: NONE })
  sh(copy.root, 'mkdir dist; echo x | tee dist/out new.log kept.log .env sly.txt; echo sly.txt > .gitignore')
  const collected = await copy.collect('test')
  expect(pathsOf(collected)).toEqual(['.gitignore', 'kept.log', 'sly.txt'])
  expect(collected.leftovers).toEqual(['.env', 'dist', 'new.log'])
  await collected.commit()
  const states = new Map(collected.changes.map(({ path, after }) => [path, after]))
  expect(copy.fingerprint()).toBe(await folders.fingerprintOf(states))
  await copy.update(NONE)
  expect(readdirSync(copy.root)).toEqual(['.env', '.gitignore', 'dist', 'kept.log', 'new.log'])

  await folders.finish('one')
  expect(readdirSync(copy.root)).toEqual(['.gitignore', 'kept.log'])
  expect((await folders.open('two', { states: NONE })).root).toBe(copy.root)
})

test('a folder that is used again follows a change of the ignore rules', async () => {
  const { root, folders } = await openFolders({ 'in/a.log': 'a' })
  // Only files that are not brand new count as unchanged.
  await delay(100)
  const first = await folders.open('one', { states: NONE })
  await delay(100)
  await first.update(NONE)
  await folders.finish('one')
  writeFileSync(join(root, '.gitignore'), '*.log')
  const copy = await folders.open('two', { states: NONE })
  sh(copy.root, 'echo b > in/a.log')
  expect((await copy.collect('test')).changes).toMatchObject([{ path: 'in/a.log', ignored: true }])
})

test("a file tool's version in a lent folder is seen beside the project's other files", async () => {
  const { root, folders, held } = await openFolders(INSTALLED)
  const copy = await folders.open('one', { states: NONE })
  const [path, after] = ['node_modules/dep/index.js', await held('mine')]
  await copy.write([{ path, after }], new Map())
  expect([read(copy.locate(path)), read(root, path)]).toEqual(['mine', 'dep'])
  expect(copy.locate('node_modules/other/o.js')).toBe(join(root, 'node_modules/other/o.js'))
  expect(read(copy.root, 'node_modules/dep/more.js')).toBe('more')
  expect(copy.fingerprint()).toBe(await folders.fingerprintOf(new Map([[path, after]])))
  sh(copy.root, 'echo x | tee node_modules/dep/*')
  expect(pathsOf(await copy.collect('test'))).toEqual([path])

  await copy.update(new Map([[path, null]]))
  expect(readdirSync(join(copy.root, 'node_modules/dep'))).toEqual(['more.js'])
  expect(existsSync(copy.locate(path))).toBe(false)
  await copy.update(NONE)
  expect(readdirSync(copy.root)).toEqual([])
})

test('a write follows no link, and a link to the project resolves into the draft', async () => {
  const { root, folders } = await openFolders({ 'src/a.txt': 'a' })
  sh(root, `ln -s '${join(root, 'src')}' link`)
  const copy = await folders.open('one', { states: NONE })
  const bytes = Buffer.from('new')
  const after = { kind: 'file', hash: hashSync(bytes), size: 3 } as const
  const write = (path: string) => copy.write([{ path, after }], new Map([[after.hash, bytes]]))
  await expect(write('link/a.txt')).rejects.toThrow('symbolic link')
  await expect(write('../a.txt')).rejects.toThrow('not a path inside')
  expect(copy.resolve('link/a.txt')).toEqual({
    absolute: join(root, 'src/a.txt'),
    path: 'src/a.txt',
    given: 'link/a.txt',
  })
  await write('src/a.txt')
  expect([read(copy.root, 'src/a.txt'), read(root, 'src/a.txt')]).toEqual(['new', 'a'])
  expect(pathsOf(await copy.collect('test'))).toEqual([])
})

test('what was not committed is offered at the next open, also after half a line of manifest', async () => {
  const first = await openFolders({ 'a.txt': 'a' })
  const copy = await first.folders.open('one', { states: NONE })
  const second = await reopenFolders(first)
  await expect(second.folders.open('one', { states: NONE })).rejects.toThrow('in use')
  sh(copy.root, 'printf b > a.txt')
  await copy.collect('test')
  await first.folders.close()
  appendFileSync(join(copy.root, '../manifest.jsonl'), '{"facts":')

  const again = await second.folders.open('one', {
    states: NONE,
    async recover({ collect }) {
      const { changes, commit } = await collect('test')
      await commit()
      return new Map(changes.map(({ path, after }) => [path, after]))
    },
  })
  expect(read(again.root, 'a.txt')).toBe('b')

  await again.close()
  rmSync(again.root, { recursive: true })
  const remade = await second.folders.open('one', { states: NONE, recover: () => Promise.reject(new Error('Asked')) })
  expect(read(remade.root, 'a.txt')).toBe('a')
})

// Windows has no such modes.
test.skipIf(isWindows)('closed files and folders are collected, and a file too large to store is named', async () => {
  const { folders, textOf } = await openFolders({ 'a.txt': 'a' })
  const copy = await folders.open('one', { states: NONE })
  sh(copy.root, 'mkdir shut; printf in > shut/f; chmod 000 shut/f shut; truncate -s 300M huge')
  const collected = await copy.collect('test')
  expect(collected.changes).toMatchObject([
    { path: 'shut', after: { mode: 0 } },
    { path: 'shut/f', after: { mode: 0 } },
  ])
  expect(await textOf(collected.changes[1].after)).toBe('in')
  expect(collected.unstorable).toEqual([{ path: 'huge', reason: 'large' }])
  await collected.commit()
  const states = new Map(collected.changes.map(({ path, after }) => [path, after]))
  expect(copy.fingerprint()).not.toBe(await folders.fingerprintOf(states))
  await copy.update(NONE)
  expect(readdirSync(copy.root)).toEqual(['a.txt'])
})

test('drafts are apart, and only idle folders are deleted under the cap', async () => {
  const { folders, held } = await openFolders({ 'a.txt': 'a' }, { settings: { draftsLimitMb: 0 } })
  const states = new Map([['a.txt', await held('mine')]])
  const [one, two] = await Promise.all([folders.open('one', { states }), folders.open('two', { states: NONE })])
  expect([read(one.root, 'a.txt'), read(two.root, 'a.txt')]).toEqual(['mine', 'a'])
  await one.close()
  expect([existsSync(one.root), existsSync(two.root)]).toEqual([false, true])
  expect(folders.usage()).toEqual({ sizeBytes: 4096, limitBytes: 0 })
  expect(read((await folders.open('one', { states })).root, 'a.txt')).toBe('mine')
})

// Windows makes no sparse file unasked.
test.skipIf(isWindows)(
  'a project too large for the disk is refused, and a stopped copy can be opened again',
  async () => {
    const { root, folders } = await openFolders({ 'a.txt': 'a' })
    await expect(folders.open('one', { states: NONE, signal: AbortSignal.abort() })).rejects.toThrow('aborted')
    sh(root, 'truncate -s 15T sparse')
    await expect(folders.open('one', { states: NONE })).rejects.toThrow(/takes 16.5 TB, but .* free/)
    rmSync(join(root, 'sparse'))
    expect(read((await folders.open('one', { states: NONE })).root, 'a.txt')).toBe('a')
  },
)

test('the before of a change outlasts pruning', async () => {
  const { root, folders, workspace, settings, textOf } = await openFolders({ 'a.txt': 'first' })
  const copy = await folders.open('one', { states: NONE })
  settings.values.historyLimitMb = 0.0001
  for (const text of ['second', 'third', 'fourth']) {
    sh(root, `printf ${text} > a.txt`)
    await workspace.sweep()
  }
  sh(copy.root, 'rm a.txt')
  expect(await textOf((await copy.collect('test')).changes[0].before)).toBe('first')
})

test('a file that arrives in a running draft is newer than what was built there', async () => {
  const { root, folders } = await openFolders({ '.gitignore': 'built', 'a.c': 'one' })
  const copy = await folders.open('one', { states: NONE })
  sh(root, 'printf two > a.c; touch -t 202001010000 a.c')
  sh(copy.root, 'touch -t 202101010000 built')
  await copy.update(NONE)
  expect(sh(copy.root, 'ls -t')).toBe('a.c\nbuilt\n')
})
