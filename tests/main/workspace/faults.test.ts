import { execFile } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratch } from '../../support/fixtures'
import type { Files } from '../../support/scratch'
import { reopenWorkspace } from '../../support/workspace'
import type { Errand } from './child'
import childPath from './child?modulePath'
import { command, edit, isWindows, rewind, shell, story, survey, textOf } from './helpers'

type Place = { root: string; home: string }
type Outcome = { killed?: true; error?: string; story?: string[]; warnings?: string[] }

function inChild({ root, home }: Place, errand: Partial<Errand>, { env = {}, before = ':' } = {}) {
  const node = [process.execPath, '-r', join(import.meta.dirname, 'faults.cjs'), childPath]
  const inputs = ['-c', `${before}; exec "$@"`, 'bash', ...node, JSON.stringify({ root, home, ...errand })]
  return new Promise<Outcome>((resolve, reject) => {
    execFile('bash', inputs, { env: { ...process.env, PROJECT: root, ...env } }, (error, stdout, stderr) => {
      if (error?.signal === 'SIGKILL') resolve({ killed: true })
      else if (error || stderr) reject(error ?? new Error(stderr))
      else resolve(JSON.parse(stdout))
    })
  })
}

async function project(files: Files, script = ':') {
  const place = scratch(files)
  shell(place, script)
  return { ...(await reopenWorkspace(place)), base: place.base }
}

describe.skipIf(isWindows)('kill -9', () => {
  /** Kills the errand at each moment in turn. A start must then find the change whole or not begun. */
  async function atEachMoment(opened: Awaited<ReturnType<typeof project>>, errand: Partial<Errand>) {
    const { workspace } = opened
    const before = survey(opened)
    const found: unknown[] = []
    for (let moment = 1; ; moment++) {
      const latest = workspace.latestEntryId()
      const outcome = await inChild(opened, errand, { env: { KILL_AT: String(moment) } })
      await (await reopenWorkspace(opened)).close()
      const settled = survey(opened)
      await workspace.sweep()
      const entries = workspace.entriesAfter(latest)
      expect(outcome.error).toBeUndefined()
      expect(entries.filter(({ author }) => author === 'outside')).toEqual([])
      if (entries.length > 0) {
        found.push(settled)
        await rewind(workspace, entries[0])
      }
      expect(survey(opened), `moment ${moment}`).toEqual(before)
      if (outcome.killed) continue
      // One kill came after the last step, and the last run was not killed.
      expect(found.length).toBeGreaterThan(1)
      for (const state of found) expect(state).toEqual(settled)
      return moment
    }
  }

  test('at each step of an edit of several files, hard links among them', async () => {
    const opened = await project({ a: 'old a', gone: 'gone', linked: 'a long old text' }, 'ln linked twin')
    const change = { a: 'new a', gone: null, linked: 'NEW TEXT', 'z/new': 'new' }
    expect(await atEachMoment(opened, { edit: change })).toBeGreaterThan(10)
    expect(statSync(join(opened.root, 'twin')).ino).toBe(statSync(join(opened.root, 'linked')).ino)
  })

  test('at each step of a rewind that swaps files and folders', async () => {
    const opened = await project({ 'd/in': 'in', f: 'f' }, 'ln -s f link')
    const { id } = await command(opened.workspace, 'rm -r d f link; echo > d; mkdir f; echo > f/in')
    expect(await atEachMoment(opened, { rewind: id })).toBeGreaterThan(10)
  })

  test('is never settled over a later change', async () => {
    const opened = await project({ a: 'a', b: 'b', c: 'c' })
    await inChild(opened, { edit: { a: 'A', b: 'B', c: 'C' } }, { env: { KILL_AT: '9' } })
    expect(shell(opened, 'cat a b c; printf mine > a')).toBe('ABc')
    await opened.workspace.sweep()
    expect(shell(opened, 'cat a b c; ls -A')).toBe('minebca\nb\nc\n')
    expect(story(opened.workspace)).toEqual(['outside: modified a'])
  })

  test("frees the process's locks, and ends its command's claim", async () => {
    const opened = await project({ a: 'a' })
    expect(await inChild(opened, { dieIn: 'make' })).toEqual({ killed: true })
    shell(opened, 'echo > b')
    await opened.workspace.sweep()
    await edit(opened.workspace, { a: 'A' })
    expect(story(opened.workspace)).toEqual(['outside: added b', 'agent: modified a'])
  })
})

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

  const isRoot = process.getuid?.() === 0
  const NOBODY = 65534
  const user = isRoot ? NOBODY : process.getuid?.()

  async function unprivileged(files: Files) {
    const opened = await project(files)
    // The queue's lock file must exist before the folder changes hands.
    await opened.workspace.contents.hold('test', [])
    if (isRoot) shell(opened, `chown -R ${NOBODY}:${NOBODY} "${opened.base}"`)
    return opened
  }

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

  test('but a rewind gets into folders that were made read-only', async () => {
    const opened = await unprivileged({ 'd/e/a': 'a' })
    const before = survey(opened)
    shell(opened, 'echo > d/e/a; chmod -R a-w d')
    await opened.workspace.sweep()
    expect((await inChild(opened, { user, rewind: 1 })).error).toBeUndefined()
    expect(survey(opened)).toEqual(before)
  })

  test('and an unreadable folder or file is never taken for deleted', async () => {
    const opened = await unprivileged({ 'shut/a': 'a', 'blind/a': 'a', secret: 's' })
    const outcome = await inChild(opened, { user, shell: 'chmod 000 shut secret; chmod 400 blind' })
    shell(opened, 'chmod 755 shut blind')
    expect(outcome.story).toEqual(['outside: modified blind, modified secret, modified shut'])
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

test.skipIf(isWindows)('two processes that write one file lose no change', async () => {
  const opened = await project({ count: '0' })
  await Promise.all([1, 2].map(() => inChild(opened, { increments: 25 })))
  await opened.workspace.sweep()
  expect(textOf(opened, 'count')).toBe('50')
  expect(story(opened.workspace)).toEqual(Array(50).fill('agent: modified count'))
})

test.skipIf(isWindows)('a watcher that runs out of handles says so, and sweeps go on', async () => {
  const outcomes = ['ENOSPC', 'EMFILE'].map(async (code) =>
    inChild(await project({}), { whenWarned: 'echo > late' }, { env: { WATCH_ERROR: code } }),
  )
  expect(await Promise.all(outcomes)).toEqual([
    { story: ['outside: added late'], warnings: [expect.stringMatching(/cannot watch.*max_user_watches/)] },
    { story: ['outside: added late'], warnings: [expect.stringMatching(/cannot watch.*open files/)] },
  ])
})
