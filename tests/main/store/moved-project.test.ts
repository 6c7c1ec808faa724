import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { openProfile } from '../../../src/main/hosts/profile'
import { openProjectFiles } from '../../../src/main/hosts/project-files'
import { openWindowState } from '../../../src/main/hosts/window-state'
import { identityFileOf } from '../../../src/main/store/data-folder'
import { openStore } from '../../../src/main/store/store'
import { failOnReport, scratch } from '../../support/fixtures'

function project() {
  const { root, home } = scratch({ 'a.txt': 'a', 'b.txt': 'b', 'src/c.txt': 'c' })
  function open(at: string) {
    const store = openStore({ home, root: at })
    store.close()
    return store
  }
  return { root, home, open, folder: open(root).folder, beside: (name: string) => join(dirname(root), name) }
}

const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, preserveTimestamps: true })

test('a project keeps its data through a rename, a move and the way back', () => {
  const { root, open, folder, beside } = project()
  mkdirSync(beside('deep'))
  let from = root
  for (const to of [beside('renamed'), beside('deep/moved'), root]) {
    renameSync(from, to)
    expect(open(to)).toMatchObject({ folder, warnings: [], move: { from, isCertain: true } })
    expect(open(to)).toMatchObject({ folder, move: undefined })
    from = to
  }
})

test('a copy starts its own, also once the original has left', () => {
  const { root, open, folder, beside } = project()
  copy(root, beside('copy'))
  copy(root, beside('later copy'))
  expect(open(beside('copy')).folder).not.toBe(folder)
  mkdirSync(beside('deep'))
  renameSync(root, beside('deep/moved'))
  expect(open(beside('later copy')).folder).not.toBe(folder)
  expect(open(beside('deep/moved')).folder).toBe(folder)
})

test.each(['before', 'after'])("a new folder in a renamed project's place starts its own, opened %s it", (when) => {
  const { root, open, folder, beside } = project()
  renameSync(root, beside('old'))
  copy(beside('old'), root)
  if (when === 'after') open(beside('old'))
  const own = open(root)
  expect([own.folder === folder, own.warnings]).toEqual([false, []])
  expect([open(beside('old')).folder, open(root).folder]).toEqual([folder, own.folder])
})

test('a folder that was deleted and made again keeps its data', () => {
  const { root, open, folder } = project()
  rmSync(root, { recursive: true })
  mkdirSync(root)
  expect(open(root)).toMatchObject({ folder, move: undefined })
})

test.each([
  ['of format 1', (file: string) => rmSync(file)],
  ['with a damaged record of its project', (file: string) => writeFileSync(file, '{"ro')],
])('a data folder %s is found by its name, and follows a move from then on', (_, change) => {
  const { root, open, folder, beside } = project()
  change(identityFileOf(folder))
  expect(open(root)).toMatchObject({ folder, warnings: [] })
  renameSync(root, beside('renamed'))
  expect(open(beside('renamed')).folder).toBe(folder)
})

test('from another disk, a project is known by its files once the original is gone', () => {
  const { root, open, folder, beside } = project()
  const file = identityFileOf(folder)
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), device: 'another' }))
  for (const name of ['copy', 'moved']) copy(root, beside(name))
  mkdirSync(beside('unrelated'))
  expect(open(beside('copy')).folder).not.toBe(folder)
  rmSync(root, { recursive: true })
  expect(open(beside('unrelated')).folder).not.toBe(folder)
  const warnings = [expect.stringContaining(`moved from ${root}`)]
  expect(open(beside('moved'))).toMatchObject({ folder, warnings, move: { isCertain: false } })
})

test('trust and the place in the recent list go with a renamed project, and not with a copy', async () => {
  const { root, home } = scratch({ '.stet/settings.json': '{ "checks": ["npm test"] }' })
  const profile = openProfile(home)
  const recent = openWindowState(home, failOnReport)
  async function trustAt(at: string, isAnswered = false) {
    const { settings, close } = await openProjectFiles({
      root: at,
      profile,
      watch: false,
      publish() {},
      report: failOnReport,
    })
    if (isAnswered) settings.answerTrust(settings.view().trust.fingerprint, true)
    await close()
    return settings.view().trust.status
  }
  await trustAt(root, true)
  recent.noteProject(root)
  renameSync(root, `${root}-v2`)
  copy(`${root}-v2`, root)
  expect([await trustAt(`${root}-v2`), await trustAt(root)]).toEqual(['trusted', 'undecided'])
  expect(recent.recentProjects()).toMatchObject([{ root: `${root}-v2` }])
})
