import { lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openStore } from '../../../src/main/store/store'
import { isSettled } from '../../../src/main/workspace/disk'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { edit, rewind, story, survey, textOf } from './helpers'

/** Only files whose times can be trusted are stored in bulk. */
const untilSettled = (root: string, paths: string[]) =>
  expect.poll(() => paths.every((path) => isSettled(lstatSync(join(root, path)), Date.now()))).toBe(true)

test('an edit does not wait for the baseline, and the first command does', async () => {
  const place = scratch({ 'a/1': '1', 'b/2': '2' })
  const elsewhere = openStore(place)
  elsewhere.tryLock('sweep')
  const { workspace, events } = await reopenWorkspace(place, { baselined: false })
  let hasBegun = false
  const beginning = workspace.startRecording({ author: 'command', label: 'make' }).finally(() => (hasBegun = true))
  const entry = await edit(workspace, { 'a/1': 'edited', 'c/3': 'new' })
  await workspace.sweep()
  expect([hasBegun, workspace.status().baseline]).toEqual([false, { done: 0, total: 0 }])

  elsewhere.close()
  const recording = await beginning
  expect(events.at(-1)).toMatchObject({ type: 'timeline.status', status: { baseline: 'ready' } })
  writeFileSync(join(place.root, 'b/2'), 'made')
  await recording.end()
  expect(story(workspace)).toEqual(['agent: modified a/1, added c/3', 'command: modified b/2'])
  await rewind(workspace, entry)
  expect([textOf(place, 'a/1'), textOf(place, 'b/2')]).toEqual(['1', '2'])
})

test('an interrupted baseline resumes, and a file that it had not reached is never "added"', async () => {
  const first = await openTestWorkspace({ 'done/a': 'a', 'half/a': 'a', 'half/b': 'b', 'half/deep/c': 'c' })
  // What an interruption leaves: one folder whole, and one with only some of its rows.
  first.store.db.exec(`DELETE FROM history_facts; DELETE FROM folders WHERE path LIKE 'half%';
    DELETE FROM tree WHERE folder LIKE 'half%' AND name != 'a'`)
  await first.close()
  writeFiles(first.root, { 'done/new': '', 'done/sub/new': '', 'half/a': 'changed' })
  await untilSettled(first.root, ['half/a'])

  const { workspace, root } = await reopenWorkspace(first)
  writeFiles(root, { 'half/deep/c': 'changed' })
  await workspace.sweep()
  expect(story(workspace)).toEqual([
    'outside: added done/new, added done/sub/new, modified half/a',
    'outside: modified half/deep/c',
  ])
})

test('a large project gets a whole baseline, and a rewind of all of it is one entry', async () => {
  const paths = Array.from({ length: 2100 }, (_, number) => `d${number % 7}/e${number % 30}/${number}`)
  const place = scratch(Object.fromEntries(paths.map((path) => [path, path])))
  await untilSettled(place.root, paths)
  const { workspace, root, store } = await reopenWorkspace(place)
  const start = survey({ root })
  expect(store.db.get("SELECT count(*) AS files FROM tree WHERE state->>'kind' = 'file'")).toEqual({ files: 2100 })

  const recording = await workspace.startRecording({ author: 'command', label: 'clean' })
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true })
  const removal = (await recording.end())!
  const restored = await rewind(workspace, removal)
  expect(survey({ root })).toEqual(start)
  await workspace.sweep()
  expect(workspace.entriesAfter(0).map(({ id, author, fileCount }) => [id, author, fileCount])).toEqual([
    [removal.id, 'command', 2100],
    [restored!.id, 'rewind', 2100],
  ])
})

test('a folder that an interrupted baseline stored before its parent leaves nothing behind once it has gone', async () => {
  const first = await openTestWorkspace({ a: 'a', 'brief/old': 'old' })
  first.store.db.exec("DELETE FROM history_facts; DELETE FROM tree WHERE name = 'brief'")
  await first.close()
  rmSync(join(first.root, 'brief'), { recursive: true })

  const { workspace, root } = await reopenWorkspace(first)
  writeFiles(root, { 'brief/new': 'new' })
  await workspace.sweep()
  expect(story(workspace)).toEqual(['outside: added brief/new'])
})

test('a save after an edit is found, though the baseline is the first to see it', async () => {
  const place = scratch({ 'a/1': '1' })
  const elsewhere = openStore(place)
  elsewhere.tryLock('sweep')
  const { workspace } = await reopenWorkspace(place, { baselined: false })
  await edit(workspace, { 'a/1': 'edited' })
  writeFiles(place.root, { 'a/1': 'saved' })
  await untilSettled(place.root, ['', 'a', 'a/1'])
  elsewhere.close()
  await workspace.whenBaselined()
  expect(story(workspace)).toEqual(['agent: modified a/1', 'outside: modified a/1'])
})
