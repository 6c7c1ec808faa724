import { execSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { removeLayers } from '../../../src/main/sandbox/layers'
import type { SandboxKind } from '../../../src/main/sandbox/types'
import { writeFiles } from '../../support/scratch'
import { makeDraft } from './harness'

const GIT = 'git -c user.name=A -c user.email=a@example.com -c protocol.file.allow=always'
const COMMIT = `git init -q && git add -A && ${GIT} commit -qm one`
const shell = (cwd: string, command: string) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' })
const sums = (folder: string) => shell(folder, 'find . -type f | sort | xargs sha1sum')
const project = { 'node_modules/dep/index.js': 'dep\n', 'app/.venv/lib': 'lib\n' }
const lent = ['node_modules', 'app/.venv']

describe.each<SandboxKind>(['overlay', 'own-path'])('%s', (kind) => {
  test('writes in lent folders go to a layer, which outlasts the sandbox until it is removed', async () => {
    const { root, draftRoot, layersFolder, open } = makeDraft(kind, { project })
    const before = sums(root)
    const first = open({ lent })
    expect(first.sandbox.lentPaths()).toEqual(lent)
    expect(await first.run('cat node_modules/dep/* app/.venv/lib')).toMatchObject({ output: 'dep\nlib\n', written: [] })
    const install =
      'rm -r node_modules/dep; mkdir node_modules/new; echo new > node_modules/new/a; chmod 555 node_modules/new'
    expect((await first.run(install)).written).toEqual(['node_modules'])
    await first.sandbox.close()

    const second = open({ lent })
    expect(await second.sandbox.writtenLayers()).toEqual(['node_modules'])
    expect(await second.run('cat node_modules/*/*')).toMatchObject({ output: 'new\n', written: [] })
    await second.sandbox.close()
    await removeLayers({ layersFolder, draftRoot })
    expect([existsSync(layersFolder), readdirSync(draftRoot)]).toEqual([false, ['app']])
    expect(sums(root)).toBe(before)
  })

  test("after a remount the project's new files show, and those that a tool put in the draft", async () => {
    const { root, draftRoot, open } = makeDraft(kind, { project })
    const { sandbox, run } = open({ lent })
    expect((await run('cat node_modules/later')).status).toBe(1)
    writeFiles(root, { 'node_modules/later': 'later\n', 'target/a': 'built\n' })
    writeFiles(draftRoot, { 'target/b': 'own\n' })
    await sandbox.remount(['node_modules', 'target'])
    expect((await run('cat node_modules/later target/*; ls app')).output).toBe('later\nbuilt\nown\n')
    expect(sandbox.lentPaths()).toEqual(['node_modules', 'target'])
  })

  test('git works with a submodule, and only a real change counts as a write', async () => {
    const { base, root, draftRoot, open } = makeDraft(kind, { shared: { a: 'a\n' } })
    writeFiles(base, { 'lib/b': 'b\n' })
    shell(join(base, 'lib'), COMMIT)
    shell(root, `git init -q && ${GIT} submodule add -q ../lib sub && ${COMMIT}`)
    writeFiles(draftRoot, { 'sub/b': 'b\n', '.gitmodules': readFileSync(join(root, '.gitmodules')) })
    const before = sums(root)
    const { sandbox, run } = open()
    expect(await run('git status -s; git -C sub log --format=%s')).toMatchObject({ output: 'one\n', written: [] })
    expect(await run(`echo c > sub/b; ${GIT} -C sub commit -qam two`)).toMatchObject({ status: 0, written: ['.git'] })
    expect(sandbox.lentPaths()).toEqual(['.git', 'sub/.git'])
    expect(sums(root)).toBe(before)
  })

  test('git works where the project is a worktree', async () => {
    const { base, root, open } = makeDraft(kind, { shared: { a: 'a\n' } })
    const repository = join(base, 'repository')
    writeFiles(repository, { a: 'a\n' })
    shell(repository, `${COMMIT} && rm -r ${root} && git worktree add -q ${root}`)
    const before = sums(repository)
    const result = await open().run(`echo b > a; ${GIT} commit -qam two; git log --format=%s`)
    expect(result).toMatchObject({ output: 'two\none\n', written: [join(repository, '.git')] })
    expect(sums(repository)).toBe(before)
  })

  test('nothing is lent or removed through a link that a command left', async () => {
    const { root, draftRoot, layersFolder, open } = makeDraft(kind, { project })
    symlinkSync(join(root, 'app'), join(draftRoot, 'app'))
    const before = sums(root)
    const { sandbox, run } = open({ lent })
    expect((await run('true')).status).toBe(0)
    await sandbox.close()
    await removeLayers({ layersFolder, draftRoot })
    expect(sums(root)).toBe(before)
  })
})

test('git works where the repository lies above the project', async () => {
  const { root, draftRoot, open } = makeDraft('overlay', { project: { top: 't\n', 'app/a': 'a\n' } })
  shell(root, COMMIT)
  writeFiles(draftRoot, { a: 'b\n' })
  const before = sums(root)
  const { output } = await open({ projectRoot: join(root, 'app') }).run(
    `git status -s; ${GIT} commit -qam two; git log --format=%s`,
  )
  expect(output).toBe(' M a\ntwo\none\n')
  expect(sums(root)).toBe(before)
})

test('caches take writes privately, also those that the person does not have', async () => {
  const { home, open } = makeDraft('overlay', { home: { '.cache/tool/a': 'warm\n', '.npmrc': 'secret=1' } })
  const { run } = open()
  const result = await run(
    'echo more >> ~/.cache/tool/a; cat ~/.cache/tool/a; npm cache verify --no-update-notifier >/dev/null',
  )
  expect(result).toMatchObject({ status: 0, output: 'warm\nmore\n', written: [] })
  expect(readFileSync(join(home, '.cache/tool/a'), 'utf8')).toBe('warm\n')
  expect(existsSync(join(home, '.npm'))).toBe(false)
})

test.each<SandboxKind>(['overlay', 'bind'])('with %s a build can remove its output folder first', async (kind) => {
  const { root, open } = makeDraft(kind, { project: { 'app/dist/old.js': '' } })
  const { sandbox, run } = open({ lent: ['app/dist'] })
  const built = await run('cd app; ls dist && rm -rf dist && mkdir dist && touch dist/new.js')
  expect(built).toMatchObject({ status: 0, output: 'old.js\n', written: ['app/dist'] })
  await sandbox.remount()
  expect((await run('ls app/dist')).output).toBe('new.js\n')
  expect(readdirSync(join(root, 'app/dist'))).toEqual(['old.js'])
})

test('an older bubblewrap lends without letting a write through', async () => {
  const { root, open } = makeDraft('bind', { project })
  const before = sums(root)
  const { output, walls, written } = await open({ lent }).run('cat app/.venv/lib; touch node_modules/x')
  expect(output).toMatch(/^lib\n/)
  // It is a clone where the file system makes those cheaply.
  const refused = [{ kind: 'write', target: join(root, 'node_modules/x'), isFixed: true }]
  expect(walls).toEqual(written.length > 0 ? [] : refused)
  expect(sums(root)).toBe(before)
})

test('with no sandbox, lent folders are links and commands run plainly in the draft', async () => {
  const { root, draftRoot, layersFolder, open } = makeDraft('none', { project })
  const { sandbox, run } = open({ lent })
  expect((await run('pwd; cat app/.venv/lib; touch made node_modules/real')).output).toBe(`${draftRoot}\nlib\n`)
  await sandbox.close()
  await removeLayers({ layersFolder, draftRoot })
  expect(readdirSync(draftRoot)).toEqual(['app', 'made'])
  expect(readdirSync(join(root, 'node_modules'))).toEqual(['dep', 'real'])
})
