import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import type { Workspace } from '../../../src/main/workspace/types'
import { numbered } from '../../support/numbered'
import { openTestWorkspace } from '../../support/workspace'
import { command, edit, listed, rewind, shell, survey, textOf, undo } from './helpers'

const LARGE = 'truncate -s 21M large; printf start | dd of=large conv=notrunc'
const AGED = 'sleep 0.1'

async function leftBy(workspace: Workspace, { id }: { id: number }) {
  const { leftAlone } = await workspace.previewRestore({ kind: 'undo', entries: [id] })
  return leftAlone.map(({ kind, path }) => `${kind} ${path}`)
}

function standingOf({ timeline }: Workspace, { id }: { id: number }) {
  const { undoneBy, isPartlyUndone } = timeline.entry(id)
  return undoneBy ? 'undone' : isPartlyUndone ? 'partly undone' : 'stands'
}

describe('a rename', () => {
  test.each([
    ['of an ignored file', '.env', '.env.bak'],
    ['to an ignored name', 'notes', 'notes.log'],
    ['of an ordinary file', 'notes', 'deep/er'],
  ])('%s goes back as one', async (_, from, to) => {
    const { workspace } = await openTestWorkspace({ '.gitignore': '.env\n*.log', '.env': 'KEY=1', notes: 'mine' })
    const before = survey(workspace)
    const entry = await command(workspace, `mkdir -p $(dirname ${to}); mv ${from} ${to}`)
    expect(await leftBy(workspace, entry)).toEqual([])
    await undo(workspace, entry)
    expect([survey(workspace), standingOf(workspace, entry)]).toEqual([before, 'undone'])
  })

  test('of a file too large to store goes back', async () => {
    const { workspace } = await openTestWorkspace()
    await command(workspace, LARGE)
    const before = survey(workspace)
    await rewind(workspace, await command(workspace, 'mv large moved'))
    expect(survey(workspace)).toEqual(before)
  })

  test('carries later edits back to the old name, through further renames', async () => {
    const { workspace, root } = await openTestWorkspace({ a: numbered(9) })
    const first = await command(workspace, 'mv a b')
    await edit(workspace, { b: `${numbered(9)}later\n` })
    const second = await command(workspace, 'mv b c')
    await undo(workspace, first, second)
    expect([readdirSync(root), textOf(workspace, 'a')]).toEqual([['a'], `${numbered(9)}later\n`])
  })

  test('goes back whole when only its new name is chosen', async () => {
    const { workspace, root } = await openTestWorkspace({ a: 'mine' })
    await rewind(workspace, await command(workspace, 'mv a b; echo > other'), ['b'])
    expect(readdirSync(root)).toEqual(['a', 'other'])
  })

  test('stays when its old name cannot be had', async () => {
    const { workspace } = await openTestWorkspace({ 'd/a': 'mine' })
    const entry = await command(workspace, 'mv d/a b')
    await command(workspace, 'rmdir d; echo > d')
    expect(await leftBy(workspace, entry)).toEqual(['blocked b', 'blocked d/a'])
    expect([await undo(workspace, entry), textOf(workspace, 'b')]).toEqual([null, 'mine'])
  })
})

describe('going back leaves', () => {
  test('a file that came out of an ignored folder, until it is named', async () => {
    const { workspace, root } = await openTestWorkspace({ '.gitignore': 'private/', 'private/t': 'thesis' })
    shell(workspace, AGED)
    const entry = await command(workspace, 'mv private/t t; echo new > made')
    expect(await leftBy(workspace, entry)).toEqual(['last-copy t'])
    expect(listed(await undo(workspace, entry))).toEqual(['deleted made'])
    expect([textOf(workspace, 't'), standingOf(workspace, entry)]).toEqual(['thesis', 'partly undone'])

    await workspace.restore({ kind: 'undo', entries: [entry.id], paths: ['t'] })
    expect(readdirSync(root)).toEqual(['.gitignore', 'private'])
  })

  test('the archive of an ignored folder, and says that the folder cannot come back', async () => {
    const { workspace } = await openTestWorkspace({ '.gitignore': 'private/', 'private/t': 'thesis' })
    const entry = await command(workspace, 'tar cf private.tar private; rm -r private')
    expect(await leftBy(workspace, entry)).toEqual(['lost private', 'last-copy private.tar'])
    expect([await undo(workspace, entry), standingOf(workspace, entry)]).toEqual([null, 'stands'])
  })

  test('the archive of a file too large to store', async () => {
    const { workspace } = await openTestWorkspace()
    await command(workspace, LARGE)
    expect(await leftBy(workspace, await command(workspace, 'gzip large'))).toEqual([
      'lost large',
      'last-copy large.gz',
    ])
  })

  test('the copy of an ignored file that is not being restored', async () => {
    const { workspace } = await openTestWorkspace({ '.gitignore': '.env', '.env': 'KEY=1' })
    const entry = await command(workspace, 'cp .env backup; echo KEY=2 > .env')
    expect(await leftBy(workspace, entry)).toEqual(['ignored .env', 'last-copy backup'])
  })

  test('a file that is not stored, until it is named and given up', async () => {
    const { workspace, root } = await openTestWorkspace()
    const { id } = await command(workspace, LARGE)
    const request = { kind: 'rewind', entry: id } as const
    expect(await workspace.restore({ ...request, paths: ['large'] })).toBeNull()
    expect(await workspace.restore({ ...request, discardsUnstored: true })).toBeNull()
    await workspace.restore({ ...request, paths: ['large'], discardsUnstored: true })
    expect(readdirSync(root)).toEqual([])
  })
})

test('an entry is undone only while all of it is', async () => {
  const { workspace } = await openTestWorkspace({ a: 'a', b: 'b' })
  const entry = await command(workspace, 'echo > a; echo > b')
  const part = await rewind(workspace, entry, ['a'])
  expect(standingOf(workspace, entry)).toBe('partly undone')
  await undo(workspace, part)
  expect(standingOf(workspace, entry)).toBe('stands')

  const whole = await undo(workspace, entry)
  expect(standingOf(workspace, entry)).toBe('undone')
  await workspace.restore({ kind: 'undo', entries: [whole!.id], paths: ['b'] })
  expect(standingOf(workspace, entry)).toBe('partly undone')
})
