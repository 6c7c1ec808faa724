import { mkdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratch } from '../../support/fixtures'
import { writeFiles } from '../../support/scratch'
import { danglingLink } from '../../support/system'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { command, edit, GIT, isWindows, listed, rewind, shell, story, survey, textOf } from './helpers'

const MB = 1024 * 1024

describe('the sweep', () => {
  test('records every kind of change, and a rewind takes each back', async () => {
    const binary = Buffer.from([0, 255, 13, 10, 128])
    const files = { a: 'a', b: 'b', '.dot': 'd', 'd/e/f': 'f', swap: 's', 'dir/x': 'x', bin: binary, run: '', ln: 'l' }
    const { workspace } = await openTestWorkspace(files)
    const cases = {
      'echo more >> .dot; printf "\\0" >> bin': ['modified .dot', 'modified bin'],
      'mkdir -p n/m; echo > n/m/new': ['added n/m/new'],
      'rm -r d': ['deleted d/e/f'],
      'chmod 444 run': ['modified run'],
      ...(!isWindows && { 'chmod 755 run': ['modified run'], 'chmod 700 dir': ['modified dir'] }),
      [`${danglingLink('nowhere', 'link')}; ln -sf a ln`]: ['added link', 'modified ln'],
      'rm swap; mkdir swap; echo > swap/in': ['deleted swap', 'added swap/in'],
      'rm -r dir; echo > dir': ['added dir', 'deleted dir/x'],
      'mkdir empty': ['added empty'],
      'mkdir locked; echo > locked/in; chmod 555 locked; chmod 755 locked': ['added locked/in'],
      'mv b moved': ['deleted b', 'added moved'],
    }
    const start = survey(workspace)
    for (const [script, expected] of Object.entries(cases)) {
      const entry = await command(workspace, script)
      expect(listed(entry)).toEqual(expected)
      await rewind(workspace, entry)
      expect(survey(workspace), script).toEqual(start)
    }
    expect(workspace.entriesAfter(0).at(-2)!.files[1]).toMatchObject({ path: 'moved', movedFrom: 'b' })
    await workspace.sweep()
    expect(workspace.latestEntryId()).toBe(Object.keys(cases).length * 2)
  })

  test('takes touching, the same bytes and a pipe for no change, and sees an edit that keeps size and time', async () => {
    const { workspace, root } = await openTestWorkspace({ a: 'one', b: 'two' })
    const pipe = isWindows ? '' : 'mkfifo pipe'
    expect(await command(workspace, `touch a; printf two > b.new; mv b.new b; ${pipe}`)).toBeUndefined()
    for (const text of ['AAA', 'BBB', 'CCC', 'DDD']) {
      writeFileSync(join(root, 'a'), text)
      utimesSync(join(root, 'a'), 1000, 1000)
      await workspace.sweep()
    }
    expect(story(workspace)).toEqual(Array(4).fill('outside: modified a'))
  })

  test.skipIf(process.platform !== 'linux')('keeps odd names, also those that are not UTF-8', async () => {
    const names = [
      'with space',
      'new\nline',
      '-rf',
      '...',
      'ü/名前',
      'back\\slash',
      '"q\'',
      '%_',
      '\uFFFD',
      '\u{10fe80}',
    ]
    const place = scratch(Object.fromEntries(names.map((name) => [`in/${name}`, name])))
    shell(
      place,
      `mkdir "in/$(printf 'd\\377')"; echo x > "in/$(printf 'd\\377/caf\\351')"; ln -s "$(printf '\\376')" in/link`,
    )
    const { workspace } = await reopenWorkspace(place)
    const start = survey(place)
    const entry = await command(workspace, 'rm -r in')
    expect(entry.fileCount).toBe(names.length + 2)
    await rewind(workspace, entry)
    expect(survey(place)).toEqual(start)
  })

  test('follows ignore rules without git, and covers small ignored files by name only', async () => {
    const { workspace } = await openTestWorkspace({
      '.gitignore': '\uFEFFout/\r\n*.log\r\n.env\r\n',
      'sub/.gitignore': '!kept.log\ncache/\n',
      '.env': 'secret',
    })
    const entry = await command(
      workspace,
      `mkdir out sub/cache node_modules venv; for d in out sub/cache node_modules; do echo > $d/x; done
       echo > venv/pyvenv.cfg; echo > sub/kept.log; echo other > .env; head -c ${MB} /dev/zero > big.log`,
    )
    expect(listed(entry)).toEqual(['modified .env', 'added sub/kept.log'])
    const preview = await workspace.previewRestore({ kind: 'rewind', entry: entry.id })
    expect(preview.leftAlone).toEqual([
      { path: '.env', kind: 'ignored', reason: expect.stringMatching(/ignored/), selectable: true },
    ])
    expect(listed(await rewind(workspace, entry))).toEqual(['deleted sub/kept.log'])
    await workspace.restore({ kind: 'rewind', entry: entry.id, paths: ['.env'] }, { token: preview.token })
    expect(textOf(workspace, '.env')).toBe('secret')
  })

  test('never takes a change of ignore rules for files added or deleted', async () => {
    const big = Buffer.alloc(2 * MB)
    const { workspace } = await openTestWorkspace({
      '.gitignore': 'a/\nx.bin',
      'a/1': '',
      'b/2': '',
      'b/3': '',
      'x.bin': big,
      'y.bin': big,
    })
    const swap = await command(workspace, 'printf "b/\\ny.bin" > .gitignore; rm b/3')
    expect(listed(swap)).toEqual(['modified .gitignore', 'deleted b/3'])
    const later = await command(workspace, 'echo > a/1; echo > b/2; echo >> x.bin')
    expect(later.files).toEqual([
      { path: 'a/1', change: 'modified' },
      { path: 'b/2', change: 'modified' },
      { path: 'x.bin', change: 'modified' },
    ])
    expect(listed(await rewind(workspace, swap))).toEqual([
      'modified .gitignore',
      'modified a/1',
      'modified b/2',
      'added b/3',
      'modified x.bin',
    ])
    await workspace.sweep()
    expect(workspace.latestEntryId()).toBe(3)
  })

  test('covers an ignored file once a tool has changed it', async () => {
    const { workspace } = await openTestWorkspace({ 'node_modules/p/i.js': 'old' })
    const first = await edit(workspace, { 'node_modules/p/i.js': 'patched' })
    expect(listed(await command(workspace, 'echo > node_modules/p/i.js'))).toEqual(['modified node_modules/p/i.js'])
    expect(listed(await command(workspace, 'rm -r node_modules'))).toEqual(['deleted node_modules/p/i.js'])
    await rewind(workspace, first)
    expect(textOf(workspace, 'node_modules/p/i.js')).toBe('old')
  })

  test('covers nested repositories by their own rules, and never enters .git', async () => {
    const place = scratch({ '.gitignore': 'lib/', 'inner/lib/a': 'a', 'inner/tmp/b': 'b' })
    shell(place, `${GIT} init -q; cd inner; ${GIT} init -q; echo tmp/ >> .git/info/exclude`)
    const { workspace } = await reopenWorkspace(place)
    const entry = await command(workspace, `cd inner; echo > lib/a; echo > tmp/b; ${GIT} add .; ${GIT} commit -qm one`)
    expect(listed(entry)).toEqual(['modified inner/lib/a'])
  })

  test('says when a file is too large to store, and a rewind leaves it alone', async () => {
    const { workspace, root } = await openTestWorkspace({ grows: 'small', huge: '' })
    truncateSync(join(root, 'huge'), 21 * MB)
    await workspace.sweep()
    const recording = await workspace.startRecording({ author: 'command', label: 'grow' })
    truncateSync(join(root, 'grows'), 21 * MB)
    writeFileSync(join(root, 'huge'), 'shrunk')
    const entry = (await recording.end())!
    expect(entry.files.map(({ unstored }) => unstored)).toEqual([true, true])
    const { leftAlone, files } = await workspace.previewRestore({ kind: 'rewind', entry: entry.id })
    expect(files).toEqual([])
    expect(leftAlone.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/present/),
      expect.stringMatching(/earlier/),
    ])
    expect(await rewind(workspace, entry)).toBeNull()
    expect(readFileSync(join(root, 'grows')).length).toBe(21 * MB)
  })

  test("leaves out Stet's own data when that lies in the project", async () => {
    const { root } = scratch({ a: 'a' })
    mkdirSync(join(root, 'data'))
    const { workspace } = await reopenWorkspace({ root, home: join(root, 'data') })
    expect(listed(await command(workspace, 'echo > a; echo > data/settings.json'))).toEqual(['modified a'])
  })

  test('records nothing while the project folder is gone', async () => {
    const { workspace, root } = await openTestWorkspace({ a: 'a' })
    const above = { root: join(root, '..') }
    shell(above, 'mv project away')
    await expect(workspace.sweep()).rejects.toThrow(/cannot read the project's folder/)
    shell(above, 'mv away project')
    await workspace.sweep()
    expect(story(workspace)).toEqual([])
  })
})

test("an editor's swap and lock files stay off the timeline, and out of a rewind", async () => {
  const { workspace, root } = await openTestWorkspace({ 'a.txt': 'a\n' })
  writeFiles(root, { '.a.txt.swp': 'swap', '.#a.txt': 'lock' })
  await workspace.sweep()
  expect(workspace.latestEntryId()).toBe(0)
  writeFiles(root, { 'a.txt': 'b\n', '.a.txt.swp': 'more swap' })
  await workspace.sweep()
  await rewind(workspace, { id: 1 })
  expect([textOf(workspace, 'a.txt'), textOf(workspace, '.a.txt.swp')]).toEqual(['a\n', 'more swap'])
})
