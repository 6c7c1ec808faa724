import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createQueue } from '../../../src/main/workspace/queue/queue'
import { StaleFileError } from '../../../src/main/workspace/errors'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import {
  AGENT,
  apply,
  changeOf,
  changeTo,
  command,
  edit,
  isWindows,
  listed,
  numbered,
  rewind,
  shell,
  story,
  survey,
  textOf,
} from './helpers'

test('a change creates, modifies and deletes as one entry, which survives a restart', async () => {
  const opened = await openTestWorkspace({ a: 'a', b: 'b' })
  const cause = { ...AGENT, conversation: 'c', turn: 't', turnTitle: 'Do it' }
  const entry = await edit(opened.workspace, { a: '', b: null, 'x/y/moved': 'b' }, cause)
  expect(entry).toMatchObject({ ...cause, id: 1, fileCount: 3, ambiguous: false, pruned: false })
  expect(listed(entry)).toEqual(['modified a', 'deleted b', 'added x/y/moved'])
  expect(entry.files[2].movedFrom).toBe('b')
  expect(opened.events).toContainEqual({ type: 'timeline.entry', entry })
  await opened.close()

  const { workspace } = await reopenWorkspace(opened)
  await workspace.sweep()
  expect(workspace.entriesAfter(0, { conversation: 'c' })).toEqual([entry])
  expect([workspace.entriesAfter(0, { conversation: 'other' }), workspace.entriesAfter(1)]).toEqual([[], []])
})

test('changes run in the order given', async () => {
  const { workspace } = await openTestWorkspace({ a: '0' })
  const step = (n: number) => changeOf('a', `${n}`, `${n + 1}`)
  await Promise.all([0, 1, 2, 3].map((n) => apply(workspace, [step(n)])))
  expect(textOf(workspace, 'a')).toBe('4')
})

test("a person's unrecorded change is recorded as theirs before a tool builds on it", async () => {
  const { workspace, root } = await openTestWorkspace({ a: 'start' })
  writeFileSync(join(root, 'a'), 'mine')
  const entry = await edit(workspace, { a: 'agent' })
  expect(story(workspace)).toEqual(['outside: modified a', 'agent: modified a'])
  await rewind(workspace, entry)
  expect(textOf(workspace, 'a')).toBe('mine')
})

test('a sweep that runs beside edits never takes them for outside changes', async () => {
  const { workspace } = await openTestWorkspace({ a: '' })
  let isEditing = true
  const sweeping = (async () => {
    while (isEditing) await workspace.sweep()
  })()
  for (let round = 0; round < 30; round++) await edit(workspace, { a: `${round}`, [`d${round}/e/f`]: 'f' })
  isEditing = false
  await sweeping
  expect(new Set(workspace.entriesAfter(0).map(({ author }) => author))).toEqual(new Set(['agent']))
})

test('refuses paths that leave the project or enter .git, a file as a folder, and no change at all', async () => {
  const { workspace } = await openTestWorkspace({ a: 'a' })
  for (const path of ['../x', '/x', 'a/../../x', '.git/config', 'sub/.GIT/x', '']) {
    await expect(apply(workspace, [changeOf(path, null, 'x')])).rejects.toThrow(/not a path/)
  }
  await expect(edit(workspace, { 'a/b': 'x' })).rejects.toThrow('a is a file')
  await expect(edit(workspace, { a: 'a' })).rejects.toThrow(/nothing was written/)
  expect(story(workspace)).toEqual([])
})

describe('a write', () => {
  // Windows has no such modes, and replaces no open file.
  test.skipIf(isWindows)('a file is replaced in one step, and keeps its mode', async () => {
    const { workspace, root } = await openTestWorkspace({ run: 'old' })
    await command(workspace, 'chmod 4751 run')
    const reader = openSync(join(root, 'run'), 'r')
    await edit(workspace, { run: 'new' })
    expect([readFileSync(reader, 'utf8'), textOf(workspace, 'run')]).toEqual(['old', 'new'])
    closeSync(reader)
    expect(statSync(join(root, 'run')).mode & 0o7777).toBe(0o4751)
    await edit(workspace, { ['n'.repeat(255)]: 'a name at the limit' })
  })

  test('nothing is written when a file changed between the decision and the write', async () => {
    const large = numbered(150_000)
    const { workspace } = await openTestWorkspace({ a: 'a', outside: 'b' })
    const cases: [string, string, string][] = [
      ['printf b > b', 'b', 'printf c > b'],
      ['printf b > b', 'b', 'rm b'],
      ['printf b > b', 'b', 'rm b; mkdir b'],
      ['printf b > b', 'b', 'ln -sf outside b'],
      [':', 'b', 'echo > b'],
      ['mkdir b', 'b/new', 'rmdir b; ln -s .. b'],
      ['mkdir b; printf b > b/outside', 'b/outside', 'rm -r b; ln -s . b'],
    ]
    if (!isWindows) cases.push(['printf b > b', 'b', 'rm b; mkfifo b'])
    for (const [setup, path, meanwhile] of cases) {
      shell(workspace, `rm -rf b; ${setup}`)
      const changes = [changeTo(workspace, 'a', 'A'), changeTo(workspace, path, 'B')]
      shell(workspace, meanwhile)
      const before = survey(workspace)
      await expect(apply(workspace, changes), meanwhile).rejects.toEqual(new StaleFileError(path))
      expect(survey(workspace)).toEqual(before)
    }

    // A large file that was just written is checked only at the last moment.
    await edit(workspace, { large })
    const change = changeTo(workspace, 'large', 'short')
    writeFileSync(join(workspace.root, 'large'), large.replace('line 149999', 'LINE 149999'))
    const before = survey(workspace)
    await expect(apply(workspace, [change])).rejects.toBeInstanceOf(StaleFileError)
    expect(survey(workspace)).toEqual(before)
  })

  test('a file that was made read-only meanwhile is refused', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a' })
    shell(workspace, 'chmod 444 a')
    await expect(edit(workspace, { a: 'A' })).rejects.toThrow('a is read-only')
  })

  test('hard links stay linked through an edit and its rewind, and both are in the entry', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a longer text' })
    await command(workspace, 'ln a b')
    const entry = await edit(workspace, { a: 'short' })
    expect([listed(entry), textOf(workspace, 'b')]).toEqual([['modified a', 'modified b'], 'short'])
    await rewind(workspace, entry)
    await workspace.sweep()
    expect(shell(workspace, 'test a -ef b; cat b')).toBe('a longer text')
    expect(workspace.latestEntryId()).toBe(3)
  })
})

test('a long wait for another process is told once, and goes on', async () => {
  const { store } = await openTestWorkspace()
  const lock = store.tryLock('held')!
  const onLongWait = vi.fn()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const job = createQueue({ store, lockName: 'held', patienceMs: Infinity, onLongWait }).run(async () => 'ran')
  await vi.advanceTimersByTimeAsync(60_000)
  lock.release()
  expect([await job, onLongWait.mock.calls.length]).toEqual(['ran', 1])
})
