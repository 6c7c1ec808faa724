import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { SweepSchedule } from '../../../src/main/workspace/watch/sweep-schedule'
import { scratch } from '../../support/fixtures'
import { writeFiles, type Files } from '../../support/scratch'
import { danglingLink } from '../../support/system'
import { reopenWorkspace } from '../../support/workspace'
import { edit, GIT, listed, shell, story, textOf, undo } from './helpers'

/** Returns once a change in `probe/` shows with no sweep asked for, twice, so that it was not the opening sweep. */
async function watched(place: { root: string; home: string }) {
  writeFiles(place.root, { 'probe/0': '' })
  const opened = await reopenWorkspace(place, { watch: true })
  const { workspace } = opened
  let probes = 0
  async function probe() {
    const path = `probe/${++probes}`
    writeFileSync(join(place.root, path), '')
    await expect.poll(() => story(workspace).join()).toContain(path)
  }
  await probe()
  await probe()
  const start = workspace.latestEntryId()
  const news = () => story(workspace).slice(start)
  return { ...opened, probe, news }
}

const watchedProject = (files: Files) => watched(scratch(files))

describe('the watcher', () => {
  test("makes one modification of a save by rename, sees modes, links and new folders, and not Stet's own writes", async () => {
    const { workspace, root, news, probe, events } = await watchedProject({ 'src/a': 'one', b: 'b' })
    writeFileSync(join(root, 'src/a.new'), 'two')
    renameSync(join(root, 'src/a'), join(root, 'src/a~'))
    renameSync(join(root, 'src/a.new'), join(root, 'src/a'))
    shell(workspace, 'rm src/a~')
    await expect.poll(news).toEqual(['outside: modified src/a'])
    expect(events).toContainEqual({ type: 'timeline.entry', entry: workspace.entriesAfter(0).at(-1) })

    for (const [script, expected] of Object.entries({
      'chmod 444 b': 'modified b',
      [danglingLink('gone', 'link')]: 'added link',
      'mkdir -p x/y; echo > x/y/z': 'added x/y/z',
      'echo 2 > x/y/z': 'modified x/y/z',
    })) {
      shell(workspace, script)
      await expect.poll(() => news().at(-1)).toBe(`outside: ${expected}`)
    }

    await edit(workspace, { 'src/a': 'three', 'new/c': 'c' })
    await probe()
    expect(news().slice(-2)).toEqual(['agent: added new/c, modified src/a', 'outside: added probe/3'])
  })

  test('makes one entry of a branch switch that changes 5,000 files', async () => {
    const place = scratch()
    const files = Array.from(
      { length: 5000 },
      (_, index) => `M 644 inline d${index % 50}/f${index}\ndata 2\n${index % 10}\n`,
    )
    const commit = (branch: string) => `commit refs/heads/${branch}\ncommitter t <t@example.com> 0 +0000\ndata 0\n`
    writeFileSync(join(place.base, 'commits'), `${commit('main')}\n${commit('other')}${files.join('')}`)
    shell(place, `${GIT} init -q; git fast-import --quiet < ../commits`)
    const { workspace, events, probe } = await watched(place)
    const start = workspace.latestEntryId()
    await promisify(execFile)('git', ['checkout', '-q', 'other'], { cwd: place.root })
    await expect.poll(() => workspace.latestEntryId()).toBeGreaterThan(start)
    await probe()
    expect(workspace.entriesAfter(start).map(({ fileCount }) => fileCount)).toEqual([5000, 1])
    expect(events.every((event) => event.type !== 'timeline.entry' || event.entry.files.length <= 8)).toBe(true)
  })

  test.skipIf(process.platform !== 'linux')(
    'never watches an ignored folder, and follows a change of rules',
    async () => {
      const files = { '.gitignore': 'out/', 'out/a': '', 'node_modules/p/a': '', 'src/a': '', '.git/x': '' }
      const { workspace, root, news } = await watchedProject(files)
      const watches = () =>
        readdirSync('/proc/self/fdinfo')
          .map((descriptor) => `/proc/self/fdinfo/${descriptor}`)
          .flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8') : ''))
          .join()
      const isWatched = (folder: string) => watches().includes(` ino:${statSync(join(root, folder)).ino.toString(16)} `)
      expect(['src', 'out', 'node_modules', 'node_modules/p', '.git'].filter(isWatched)).toEqual(['src'])

      shell(workspace, 'echo src/ > .gitignore')
      await expect.poll(() => ['src', 'out'].filter(isWatched)).toEqual(['out'])
      shell(workspace, 'echo > out/a')
      await expect.poll(news).toEqual(['outside: modified .gitignore', 'outside: modified out/a'])
    },
  )

  test("shows a running terminal command's changes, gathers an agent's, and tells of another process's", async () => {
    const { workspace, root, home, news, events } = await watchedProject({})
    const server = workspace.recordRunningCommand({ author: 'terminal', label: 'serve' })
    shell(workspace, 'echo > built')
    await expect.poll(news).toEqual(['terminal: added built'])
    await server.end()

    const other = await reopenWorkspace({ root, home })
    const recording = await other.workspace.startRecording({ author: 'command', label: 'make' })
    await promisify(execFile)('sh', ['-c', 'echo > one; sleep 0.5; echo > two'], { cwd: root })
    const entry = await recording.end()
    expect(listed(entry)).toEqual(['added one', 'added two'])
    await expect.poll(() => events).toContainEqual({ type: 'timeline.entry', entry })
  })

  test('makes one entry of a command that pauses between files, and any of its ids undoes it all', async () => {
    const { workspace, news } = await watchedProject({})
    const firstId = workspace.latestEntryId() + 1
    const loop = workspace.recordRunningCommand({ author: 'terminal', label: 'for' })
    for (const name of ['f1', 'f2', 'f3']) {
      shell(workspace, `echo ${name} > ${name}`)
      await expect.poll(() => news().join()).toContain(name)
    }
    await loop.end()
    expect(news()).toEqual(['terminal: added f1, added f2, added f3'])
    expect(listed(await undo(workspace, { id: firstId }))).toEqual(['deleted f1', 'deleted f2', 'deleted f3'])
  })

  test('keeps a save that the running command then wipes', async () => {
    const { workspace, root, news } = await watchedProject({ a: 'committed' })
    const recording = await workspace.startRecording({ author: 'command', label: 'sleep 5; git checkout -- .' })
    writeFiles(root, { a: 'saved' })
    await expect.poll(news).toHaveLength(1)
    writeFiles(root, { a: 'committed' })
    await undo(workspace, await recording.end())
    expect(textOf(workspace, 'a')).toBe('saved')
  })
})

describe('a file that is rewritten all the time', () => {
  /** Plays changes against a backlog in simulated time, and gives the times at which each path was recorded. */
  function play(untilMs: number, changesAt: (now: number) => string[]) {
    const pending = new SweepSchedule()
    const recorded: Record<string, number[]> = {}
    for (let now = 0; now < untilMs; now += 50) {
      for (const path of changesAt(now)) pending.add(path, now)
      if (pending.dueAt() > now) continue
      const { paths } = pending.take(now)
      pending.recorded(paths, now)
      for (const path of paths) (recorded[path] ??= []).push(now)
    }
    return recorded
  }
  const HOUR = 3_600_000

  test.each([50, 1000, 5000])('every %i ms makes few entries, and one when it stops', (everyMs) => {
    const { log } = play(HOUR + 60_000, (now) => (now <= HOUR && now % everyMs === 0 ? ['log'] : []))
    expect(log.length).toBeLessThan(20)
    expect(log.at(-1)! - HOUR).toBeGreaterThanOrEqual(0)
    expect(log.at(-1)! - HOUR).toBeLessThanOrEqual(10_000)
  })

  test('holds up no other file, and is prompt again after a rest', () => {
    const { log, note } = play(200_000, (now) => [
      ...(now < 100_000 || now === 150_000 ? ['log'] : []),
      ...(now === 60_000 ? ['note'] : []),
    ])
    expect([note, log.at(-1)]).toEqual([[60_150], 150_150])
  })

  test('does not ride along with its neighbours, but any other sweep records it', async () => {
    const { workspace, root, news } = await watchedProject({ log: '' })
    for (let round = 1; round <= 5; round++) {
      writeFileSync(join(root, 'log'), String(round))
      await expect.poll(news).toHaveLength(round)
    }
    writeFiles(root, { log: 'again', note: '' })
    await expect.poll(() => news().slice(5)).toEqual(['outside: added note'])
    await workspace.sweep()
    expect(news().at(-1)).toBe('outside: modified log')
  })
})
