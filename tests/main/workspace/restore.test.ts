import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { planWrites } from '../../../src/main/workspace/queue/write-plan'
import { scratch } from '../../support/fixtures'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { command, edit, GIT, isWindows, listed, numbered, rewind, shell, story, survey, textOf, undo } from './helpers'

describe('a rewind', () => {
  test('touches only what differs, saves an unrecorded edit first, and can be undone after later work', async () => {
    const { workspace, root } = await openTestWorkspace({ a: 'a\n', back: 'back' })
    const first = await edit(workspace, { a: 'agent\n', back: 'away', 'new/deep/n': 'n' })
    await edit(workspace, { back: 'back' })
    shell(workspace, 'echo mine >> a')
    const { ctimeMs } = statSync(join(root, 'back'))
    const rewound = await rewind(workspace, first)
    expect(rewound).toMatchObject({ author: 'rewind', label: 'Rewind to before #1' })
    expect(shell(workspace, 'ls; cat a')).toBe('a\nback\na\n')
    expect(statSync(join(root, 'back')).ctimeMs).toBe(ctimeMs)
    expect(await rewind(workspace, first)).toBeNull()

    await edit(workspace, { later: 'later' })
    await undo(workspace, rewound)
    expect(shell(workspace, 'cat a new/deep/n later')).toBe('agent\nmine\nnlater')
  })

  test('of chosen files makes and removes just their folders', async () => {
    const { workspace } = await openTestWorkspace({ 'old/a': 'a', 'old/b': 'b' })
    const entry = await command(workspace, 'rm -r old; mkdir one two; echo > one/x; echo > two/x; echo > two/y')
    expect((await rewind(workspace, entry, ['old/a', 'one/x', 'two/x']))!.label).toBe('Rewind 3 files to before #1')
    expect(Object.keys(survey(workspace))).toEqual(['/old', '/old/a', '/two', '/two/y'])
  })

  test('keeps a folder that holds ignored files, and names the file whose place it takes', async () => {
    const { workspace } = await openTestWorkspace({ swap: 's' })
    const entry = await command(workspace, 'rm swap; for d in swap new; do mkdir -p $d/node_modules; echo > $d/a; done')
    const preview = await workspace.previewRestore({ kind: 'rewind', entry: entry.id })
    expect(preview.leftAlone).toEqual([
      { path: 'swap', kind: 'blocked', reason: expect.stringMatching(/folder/), selectable: false },
    ])
    expect(listed(await rewind(workspace, entry))).toEqual(['deleted new/a', 'deleted swap/a'])
  })

  test('brings back a read-only folder with its files', async () => {
    const { workspace } = await openTestWorkspace({ 'd/a': 'a' })
    await command(workspace, 'chmod 444 d/a; chmod 555 d')
    const before = survey(workspace)
    await rewind(workspace, await command(workspace, 'chmod 755 d; rm -rf d'))
    const after = survey(workspace)
    shell(workspace, 'chmod 755 d')
    expect(after).toEqual(before)
  })

  test('changes and removes what is in folders that were made read-only, and can be undone', async () => {
    const { workspace, store } = await openTestWorkspace({ 'd/e/a': 'a' })
    const before = survey(workspace)
    const entry = await command(workspace, 'echo > d/e/a; mkdir new; echo > new/b; chmod -R a-w d new')
    const locked = survey(workspace)
    const rewound = await rewind(workspace, entry)
    expect(survey(workspace)).toEqual(before)
    await undo(workspace, rewound)
    store.db.run("UPDATE contents SET data = x'00' WHERE id = 1")
    await expect(rewind(workspace, entry)).rejects.toThrow(/damaged/)
    const after = survey(workspace)
    shell(workspace, 'chmod -R u+w .')
    expect(after).toEqual(locked)
  })

  test('leaves an ignored file alone also after it was once restored by name', async () => {
    const { workspace } = await openTestWorkspace({ '.gitignore': '.env', '.env': 'old', a: 'a' })
    const entry = await command(workspace, 'rm .env; echo > a')
    await rewind(workspace, entry, ['.env'])
    shell(workspace, 'echo more >> .env')
    await undo(workspace, await rewind(workspace, entry, ['.env']))
    expect(textOf(workspace, '.env')).toBe('oldmore\n')
    shell(workspace, 'printf "my new key" > .env')
    expect(listed(await rewind(workspace, entry))).toEqual(['modified a'])
    expect(textOf(workspace, '.env')).toBe('my new key')
  })

  test('stages nothing in a folder that it is to make, which may be there in another case', async () => {
    const { root } = scratch({ 'src/Lib/a': 'a' })
    const steps = await planWrites(
      { root } as never,
      [
        { path: 'src/Lib', before: null, after: { kind: 'folder' } },
        { path: 'src/Lib/a', before: null, after: { kind: 'link', target: 'b' } },
      ],
      { needsRoom: false, followsLinks: false },
    )
    expect(steps.map(({ temp }) => dirname(temp))).toEqual(['src', 'src'])
  })

  test('never writes through a link, symbolic or hard, that leads out of the project', async () => {
    const place = scratch({ 'd/a': 'inside', soft: 'inside', hard: 'inside', '../out/a': 'outside' })
    const { workspace } = await reopenWorkspace(place)
    const [inside, outside] = [survey(place), survey({ root: join(place.base, 'out') })]
    const entry = await command(workspace, 'rm -r d; ln -s ../out d; ln -sf ../out/a soft; ln -f ../out/a hard')
    const alone = await workspace.previewRestore({ kind: 'rewind', entry: entry.id, paths: ['d/a'] })
    expect([alone.files, alone.leftAlone[0].reason]).toEqual([[], 'd is no longer a folder.'])
    await rewind(workspace, entry)
    expect([survey(place), survey({ root: join(place.base, 'out') })]).toEqual([inside, outside])
  })

  test('saves a file that has become ignored before it overwrites it', async () => {
    const { workspace } = await openTestWorkspace({ 'out/a': 'first' })
    const entry = await command(workspace, 'echo second > out/a')
    await command(workspace, 'echo out/ > .gitignore')
    shell(workspace, 'printf unseen > out/a')
    const rewound = await rewind(workspace, entry, ['out/a'])
    expect(textOf(workspace, 'out/a')).toBe('first')
    await undo(workspace, rewound)
    expect(textOf(workspace, 'out/a')).toBe('unseen')
  })

  test('is refused when a chosen file is not as previewed, whatever the others do', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a', log: '' })
    const { id: entry } = await command(workspace, 'echo A > a; echo 1 > log')
    const { token, files } = await workspace.previewRestore({ kind: 'rewind', entry })
    expect(files[0]).toEqual({ path: 'a', change: 'modified', authors: ['command'], ambiguous: false })
    shell(workspace, 'echo 2 > log')
    await expect(workspace.restore({ kind: 'rewind', entry }, { token })).rejects.toThrow('log changed since')
    await expect(workspace.restore({ kind: 'rewind', entry }, { token: 'made up' })).rejects.toThrow('changed since')
    expect(listed(await workspace.restore({ kind: 'rewind', entry, paths: ['a'] }, { token }))).toEqual(['modified a'])
  })

  test("warns when git's HEAD has moved, and leaves .git as it is", async () => {
    const place = scratch({ a: 'a' })
    shell(place, `${GIT} init -q; git add .; ${GIT} commit -qm one`)
    const { workspace } = await reopenWorkspace(place)
    const warningsOf = async ({ id }: { id: number }) =>
      (await workspace.previewRestore({ kind: 'rewind', entry: id })).warnings
    const edited = await edit(workspace, { a: 'b' })
    shell(place, 'git pack-refs --all')
    expect(await warningsOf(edited)).toEqual([])

    const committed = await command(workspace, `echo c > a; ${GIT} commit -qam two`)
    const [then, now] = shell(place, 'git rev-parse HEAD~ HEAD').match(/^.{10}/gm)!
    const moved = [expect.stringContaining(`from main at ${then} to main at ${now}`)]
    expect([await warningsOf(edited), await warningsOf(committed)]).toEqual([moved, moved])
    const git = survey({ root: join(place.root, '.git') })
    await rewind(workspace, edited)
    expect(survey({ root: join(place.root, '.git') })).toEqual(git)
  })

  test('names a content that is missing, and refuses an entry that does not exist', async () => {
    const { workspace, store } = await openTestWorkspace({ a: 'a' })
    const entry = await command(workspace, 'echo > a; echo > b')
    store.db.run('DELETE FROM contents WHERE id = 1')
    const before = survey(workspace)
    const request = { kind: 'rewind', entry: entry.id } as const
    expect((await workspace.previewRestore(request)).leftAlone).toMatchObject([{ path: 'a', kind: 'pruned' }])
    await expect(workspace.restore(request, { isWholeOrNothing: true })).rejects.toThrow('because of a.')
    await expect(rewind(workspace, { id: 9 })).rejects.toThrow('no entry #9')
    expect(survey(workspace)).toEqual(before)
  })
})

describe('an undo', () => {
  test("of many entries in one file keeps the person's edits between them, and their mode", async () => {
    const { workspace } = await openTestWorkspace({ a: numbered(40).replaceAll('\n', '\r\n') })
    const swap = (from: string, to: string) => edit(workspace, { a: textOf(workspace, 'a').replace(from, to) })
    const entries = [await swap('line 2\r', 'first\r'), await swap('first', 'again\r\nand more')]
    await command(workspace, 'sed "s/line 10/mine/" a > t; mv t a; chmod 755 a')
    entries.push(await swap('line 20', 'third'), await edit(workspace, { 'made/n': 'n' }), await swap('again', 'last'))
    shell(workspace, 'printf "mine too" >> a')
    await undo(workspace, ...entries.reverse())
    expect(textOf(workspace, 'a')).toBe(`${numbered(40).replaceAll('\n', '\r\n').replace('line 10', 'mine')}mine too`)
    expect(survey(workspace)).toEqual({ '/a': expect.stringMatching(isWindows ? /^file/ : /^file 755/) })
  })

  test('that conflicts writes nothing and names the files, which can be left out', async () => {
    const files = { clean: 'c\n', same: 's\n', binary: Buffer.of(0, 1), gone: 'g\n', removed: 'r\n' }
    const { workspace } = await openTestWorkspace(files)
    const { id } = await command(workspace, 'for f in clean same binary gone added; do echo 1 >> $f; done; rm removed')
    shell(workspace, 'for f in same binary added removed; do echo 2 > $f; done; rm gone')
    const before = survey(workspace)
    const preview = await workspace.previewRestore({ kind: 'undo', entries: [id] })
    expect([listed(preview), preview.conflicts]).toEqual([
      ['modified clean'],
      ['added', 'binary', 'gone', 'removed', 'same'],
    ])
    await expect(undo(workspace, { id })).rejects.toThrow('added, binary, gone, removed, same')
    expect(survey(workspace)).toEqual(before)
    const partly = await workspace.restore({ kind: 'undo', entries: [id], paths: ['clean'] }, { token: preview.token })
    expect(partly!.label).toBe('Undo clean of #1')
    expect(workspace.timeline.entry(1)).toMatchObject({ undoneBy: undefined, isPartlyUndone: true })
  })

  test('marks its entry as undone for as long as it stands', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a' })
    const entry = await edit(workspace, { a: 'b' })
    const undoneBy = () => workspace.timeline.entry(entry.id).undoneBy
    const first = await undo(workspace, entry)
    expect(undoneBy()).toBe(2)
    const redone = await undo(workspace, first)
    expect(undoneBy()).toBeUndefined()
    await rewind(workspace, redone!)
    expect(undoneBy()).toBe(2)
  })

  test('so does a rewind, for every entry that it took back', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a' })
    for (const text of ['b', 'c', 'd']) await edit(workspace, { a: text })
    const marks = () => workspace.entriesAfter(0).map(({ undoneBy }) => undoneBy)
    const rewound = await rewind(workspace, { id: 2 })
    expect(marks()).toEqual([undefined, 4, 4, undefined])
    await undo(workspace, rewound)
    expect(marks()).toEqual([undefined, undefined, undefined, 5, undefined])
  })
})

describe('an author is inferred from timing', () => {
  const make = { author: 'command', label: 'make', conversation: 'c', turn: 't' } as const

  test('so earlier and later changes are not blamed on a command', async () => {
    const { workspace } = await openTestWorkspace()
    shell(workspace, 'echo > early')
    const recording = await workspace.startRecording(make)
    shell(workspace, 'echo > one')
    await workspace.sweep()
    await edit(workspace, { tool: '' })
    shell(workspace, 'echo > two')
    expect(await recording.end()).toMatchObject({ ...make, ambiguous: false })
    await command(workspace, 'echo > late')
    expect(recording.entries().map(listed)).toEqual([['added one'], ['added two']])
    expect(story(workspace)[0]).toBe('outside: added early')
  })

  test('and overlapping commands claim no cause', async () => {
    const { workspace } = await openTestWorkspace()
    const server = workspace.recordRunningCommand({ author: 'terminal', label: 'serve' })
    const first = await workspace.startRecording(make)
    shell(workspace, 'echo > a')
    const second = await workspace.startRecording({ ...make, label: 'test', conversation: 'other' })
    shell(workspace, 'echo > b')
    await Promise.all([first.end(), second.end(), server.end()])
    expect(workspace.entriesAfter(0)).toMatchObject([
      { label: 'One of: make · serve', ambiguous: true, conversation: 'c' },
      { label: 'One of: test · serve · make', ambiguous: true, conversation: undefined },
    ])
    expect((await workspace.previewRestore({ kind: 'rewind', entry: 1 })).files[0].ambiguous).toBe(true)
  })
})
