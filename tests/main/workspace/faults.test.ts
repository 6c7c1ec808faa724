import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { command, edit, isWindows, shell, story, survey, textOf } from './helpers'
import { inChild, isRoot, NOBODY, project, unprivileged, user } from './in-child'

// Windows has no limit on a file's size, and no modes that refuse a write in a folder.
describe.skipIf(isWindows)('a write that fails leaves the old bytes and no temporary file', () => {
  const tooLarge = { text: 'line\n', times: 600_000 }

  test.each([
    ['a file', { a: 'A', z: tooLarge }],
    ['a file with hard links', { a: 'A', linked: tooLarge }],
  ])('with no room for %s', async (_, change) => {
    const opened = await project({ a: 'a', z: 'z', linked: 'linked' }, 'ln linked twin')
    const before = survey(opened)
    const { error } = await inChild(opened, { edit: change }, { before: 'ulimit -f 2048' })
    expect(error).toMatch(/^Could not write (z|linked): there is no room.*Nothing was changed/)
    expect(survey(opened)).toEqual(before)
    await opened.workspace.sweep()
    expect(story(opened.workspace)).toEqual([])
  })

  test('with no room for history, which comes first', async () => {
    const opened = await project({ a: 'a' })
    const { error } = await inChild(opened, { edit: { a: 'A' } }, { before: 'ulimit -f 40' })
    expect(error).toMatch(/could not save its data.*room/)
    expect([readdirSync(opened.root), textOf(opened, 'a')]).toEqual([['a'], 'a'])
  })

  test.each([
    ['writing', { a: 'A', 'locked/b': 'B' }],
    ['deleting', { z: null, 'locked/b': null }],
  ])('with no permission for %s', async (_, change) => {
    const opened = await unprivileged({ a: 'a', 'locked/b': 'b', z: 'z' })
    shell(opened, 'chmod 555 locked')
    const before = survey(opened)
    const { error } = await inChild(opened, { user, edit: change })
    expect(survey(opened)).toEqual(before)
    shell(opened, 'chmod 755 locked')
    expect(error).toBe('Could not write locked/b: permission was denied. Nothing was changed.')
  })

  test.skipIf(!isRoot)("and another's file keeps its owner, whoever writes it", async () => {
    const opened = await unprivileged({ mine: 'a', shared: 'b' })
    shell(opened, 'chown 1234:1234 shared; chmod 666 shared')
    await edit(opened.workspace, { mine: 'A' })
    expect((await inChild(opened, { user, edit: { shared: 'B' } })).error).toBeUndefined()
    expect(['mine', 'shared'].map((name) => statSync(join(opened.root, name)).uid)).toEqual([NOBODY, 1234])
    expect(shell(opened, 'cat mine shared')).toBe('AB')
  })
})

describe('a file that another program holds', () => {
  const held = (how: object) => ({ env: { HELD: JSON.stringify(how) } })

  test('is replaced, removed or swapped with a folder once it is let go', async () => {
    const opened = await project({ a: 'a', file: 'file', 'folder/b': 'b' })
    const before = survey(opened)
    const { id } = await command(opened.workspace, 'echo A > a; rm -r file folder; mkdir file; touch folder new')
    expect((await inChild(opened, { rewind: id }, held({ tries: 2 }))).error).toBeUndefined()
    expect(survey(opened)).toEqual(before)
  })

  test.each([
    ['saved', { z: 'Z' }, { saves: 'y' }, ['a', 'y']],
    ['deleted', { z: null }, { deletes: true }, ['a']],
  ])('stays as it was %s meanwhile', async (_, change, act, texts) => {
    const opened = await project({ a: 'a', z: 'z' })
    const { error } = await inChild(opened, { edit: { a: null, ...change } }, held({ tries: 1, only: 'z', ...act }))
    expect(error).toMatch(/^z was changed, replaced or removed in the meantime/)
    expect(readdirSync(opened.root).map((name) => textOf(opened, name))).toEqual(texts)
  })

  test('fails the whole change if it is never let go', async () => {
    const opened = await project({ a: 'a', z: 'z' })
    const before = survey(opened)
    const { error } = await inChild(opened, { edit: { a: 'A', z: 'Z' } }, held({ tries: 99, only: 'z' }))
    expect(error).toBe('Could not write z: another program holds it open. Nothing was changed.')
    expect(survey(opened)).toEqual(before)
  })
})

test('two processes that write one file lose no change', async () => {
  const opened = await project({ count: '0' })
  await Promise.all([1, 2].map(() => inChild(opened, { increments: 25 })))
  await opened.workspace.sweep()
  expect(textOf(opened, 'count')).toBe('50')
  expect(story(opened.workspace)).toEqual(Array(50).fill('agent: modified count'))
})

test('a watcher that runs out of handles says so, and sweeps go on', async () => {
  const outcomes = ['ENOSPC', 'EMFILE'].map(async (code) =>
    inChild(await project({}), { whenWarned: 'echo > late' }, { env: { WATCH_ERROR: code } }),
  )
  expect(await Promise.all(outcomes)).toEqual([
    { story: ['outside: added late'], warnings: [expect.stringMatching(/cannot watch.*max_user_watches/)] },
    { story: ['outside: added late'], warnings: [expect.stringMatching(/cannot watch.*open files/)] },
  ])
})
