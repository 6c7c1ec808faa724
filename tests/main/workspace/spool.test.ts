import { existsSync, linkSync, lstatSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openStore } from '../../../src/main/store/store'
import { isSettled } from '../../../src/main/workspace/disk'
import { scratch } from '../../support/fixtures'
import { reopenWorkspace } from '../../support/workspace'
import { edit, rewind, shell, story, survey, textOf } from './helpers'

type Opened = Awaited<ReturnType<typeof reopenWorkspace>>

const PATHS = [
  ...Array.from({ length: 2400 }, (_, number) => `d${number % 8}/e${number % 200}/${number}`),
  // More than one batch takes.
  ...Array.from({ length: 1100 }, (_, number) => `crowded/${number}`),
]
const countSpooled = ({ store }: Opened) => store.db.all('SELECT name FROM spooled').length

/** The spool stays as it is until this thread next waits. */
async function beginFirstCommand() {
  const place = scratch(Object.fromEntries(['.gitignore', ...PATHS, 'last'].map((path) => [path, `# ${path}`])))
  // No batch takes a file that has two names.
  linkSync(join(place.root, 'last'), join(place.root, 'd2/e2/linked'))
  await expect.poll(() => isSettled(lstatSync(join(place.root, 'last')), Date.now())).toBe(true)
  const start = survey(place)
  const opened = await reopenWorkspace(place, { baselined: false })
  const recording = await opened.workspace.startRecording({ author: 'command', label: 'first' })
  expect(opened.store.db.all("SELECT name FROM tree WHERE state->>'kind' = 'file' ORDER BY name")).toEqual([
    { name: 'last' },
    { name: 'linked' },
  ])
  return { ...opened, start, recording }
}

test.each([
  ['changes and removes files', 'echo > d0/e0/0; rm d7/e7/7 crowded/999; chmod 400 d2/e2/2; echo > crowded/new', 5],
  ['removes, replaces and moves folders', 'rm -r d0 d4/e4; echo > d4/e4; mv d7/e7 moved', 300 + 13 + 24],
  ['ignores a folder and changes what is in it', 'echo d5 > .gitignore; echo > d5/e5/5; rm d5/e13/13', 3],
])('a first command that %s is recorded whole, and taken back', async (_, script, fileCount) => {
  const opened = await beginFirstCommand()
  shell(opened, script)
  const entry = (await opened.recording.end())!
  expect(entry.fileCount).toBe(fileCount)
  await rewind(opened.workspace, entry)
  expect(survey(opened)).toEqual(opened.start)
  await opened.workspace.sweep()
  expect(opened.workspace.entriesAfter(0).map(({ author }) => author)).toEqual(['command', 'rewind'])
  expect([countSpooled(opened), existsSync(join(opened.store.folder, 'spool'))]).toEqual([0, false])
})

test('one that only adds files leaves the spool alone, and they are not found twice', async () => {
  const opened = await beginFirstCommand()
  const spooled = countSpooled(opened)
  shell(opened, 'echo > new; echo > d2/e2/new; mkdir d6/more; echo > d6/more/new')
  await opened.recording.end()
  expect(countSpooled(opened)).toBe(spooled)
  await opened.workspace.whenBaselined()
  shell(opened, 'rm new; echo > d2/e2/2; echo > crowded/new')
  await opened.workspace.sweep()
  expect(story(opened.workspace)).toEqual([
    'command: added d2/e2/new, added d6/more/new, added new',
    'outside: added crowded/new, modified d2/e2/2, deleted new',
  ])
})

test('an edit of what a running command has changed keeps the spooled version too', async () => {
  const opened = await beginFirstCommand()
  writeFileSync(join(opened.root, 'd1/e1/1'), 'command')
  await edit(opened.workspace, { 'd1/e1/1': 'agent' })
  await opened.recording.end()
  expect(story(opened.workspace)).toEqual(['command: modified d1/e1/1', 'agent: modified d1/e1/1'])
  await rewind(opened.workspace, { id: 1 })
  expect(textOf(opened, 'd1/e1/1')).toBe('# d1/e1/1')
})

test('a save over an edit from before the baseline is recorded, though its folder is spooled', async () => {
  const place = scratch(Object.fromEntries(PATHS.map((path) => [path, path])))
  const elsewhere = openStore(place)
  elsewhere.tryLock('sweep')
  const opened = await reopenWorkspace(place, { baselined: false })
  await edit(opened.workspace, { 'd1/e1/1': 'agent' })
  writeFileSync(join(place.root, 'd1/e1/1'), 'person')
  await expect.poll(() => isSettled(lstatSync(join(place.root, 'd1/e1/1')), Date.now())).toBe(true)
  const beginning = opened.workspace.startRecording({ author: 'command', label: 'first' })
  elsewhere.close()
  const recording = await beginning
  expect(countSpooled(opened)).toBeGreaterThan(3)
  writeFileSync(join(place.root, 'd1/e1/1'), 'command')
  await rewind(opened.workspace, (await recording.end())!)
  expect(textOf(opened, 'd1/e1/1')).toBe('person')
})

test('a save over what an interrupted baseline has stored is recorded, though its folder is spooled', async () => {
  const place = scratch(Object.fromEntries(PATHS.map((path) => [path, path])))
  const first = await reopenWorkspace(place)
  // As if it had been cut off with a part of each folder stored.
  first.store.db.exec("DELETE FROM history_facts WHERE name = 'baseline'; DELETE FROM folders")
  await first.close()
  writeFileSync(join(place.root, 'd1/e1/1'), 'person')
  await expect.poll(() => isSettled(lstatSync(join(place.root, 'd1/e1/1')), Date.now())).toBe(true)
  const opened = await reopenWorkspace(place, { baselined: false })
  const recording = await opened.workspace.startRecording({ author: 'command', label: 'first' })
  expect(countSpooled(opened)).toBeGreaterThan(3)
  writeFileSync(join(place.root, 'd1/e1/1'), 'command')
  await rewind(opened.workspace, (await recording.end())!)
  expect(textOf(opened, 'd1/e1/1')).toBe('person')
})

/** Opens what a Stet would have left that was killed during its first command. */
async function reopenKilled(afterwards: (place: { root: string; spool: string }) => void) {
  const first = await beginFirstCommand()
  const home = join(scratch().home, 'killed')
  // In a process of its own, since closing a database's file drops the locks that this one has on it.
  shell(first, `cp -R '${first.home}' '${home}'`)
  await first.recording.end()
  await first.close()
  afterwards({ root: first.root, spool: join(first.store.folder.replace(first.home, home), 'spool') })
  const opened = await reopenWorkspace({ root: first.root, home })
  return { ...opened, start: first.start }
}

test('the next Stet stores what a killed one had spooled', async () => {
  const opened = await reopenKilled((place) => shell(place, 'rm -r d3; echo > d6/e6/6'))
  await rewind(opened.workspace, { id: 1 })
  expect(survey(opened)).toEqual(opened.start)
})

test('a spool that a power cut has torn is not believed, and its files are not taken for new', async () => {
  const opened = await reopenKilled(({ spool }) => {
    const [largest] = readdirSync(spool).toSorted(
      (a, b) => statSync(join(spool, b)).size - statSync(join(spool, a)).size,
    )
    // It is one of the crowded folder's two.
    truncateSync(join(spool, largest), 100)
  })
  expect(story(opened.workspace)).toEqual([])
  shell(opened, 'rm -r crowded d0')
  await opened.workspace.sweep()
  await rewind(opened.workspace, { id: 1 })
  expect(survey(opened)).toEqual(opened.start)
})
