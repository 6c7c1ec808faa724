import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { reopenWorkspace } from '../../support/workspace'
import type { Errand } from './child'
import { command, edit, rewind, shell, story, survey, undo } from './helpers'
import { inChild, project } from './in-child'

describe('kill -9', () => {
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
      if (entries.length === 1) {
        found.push(settled)
        await rewind(workspace, entries[0])
      } else if (entries.length > 0) {
        expect(entries.map(({ undoneBy }) => undoneBy)).toEqual([entries[1].id, undefined])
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

  /** Dies once `a` and `b` are written, and before `c` is. */
  async function cutShort(setup?: string) {
    const opened = await project({ a: 'a', b: 'b', c: 'c' }, setup)
    const env = { KILL_ONCE_THERE: join(opened.root, 'b') }
    await inChild(opened, { edit: { a: 'A', b: 'B', c: 'C' } }, { env })
    expect(shell(opened, 'cat a b c')).toBe('ABc')
    return opened
  }

  test('is taken back while nobody has touched its files, which is told, recorded and can be undone', async () => {
    const opened = await cutShort()
    const { workspace } = await reopenWorkspace(opened)
    expect(shell(opened, 'cat a b c; ls -A')).toBe('abca\nb\nc\n')
    expect(workspace.status().warnings).toEqual([
      'Stet ended in the middle of "Edit". The part that was written, 2 of 3 paths, is #1. Stet took it back, as #2.',
    ])
    expect(workspace.entriesAfter(0).map(({ label }) => label)).toEqual(['Edit (cut short)', 'Undo #1 after a crash'])
    await undo(workspace, { id: 2 })
    expect(shell(opened, 'cat a b c')).toBe('ABc')
  })

  test.each([
    ['other bytes', 'printf mine > a', 'mineBc', ['agent: modified b', 'outside: modified a']],
    ['the same bytes', 'printf A > a', 'ABc', ['agent: modified b', 'outside: modified a']],
    ['a copy with the same time', 'cp -p a new; mv new a', 'ABc', ['agent: modified b', 'outside: modified a']],
    ['the rest of the change', 'printf C > c', 'ABC', ['agent: modified a, modified b', 'outside: modified c']],
    [
      'the same bytes, to a hard link',
      'printf A > a',
      'ABc',
      ['agent: modified b', 'outside: modified a'],
      'ln a ../a',
    ],
  ])('changes no file once someone has written %s', async (_, since, texts, entries, setup?: string) => {
    const opened = await cutShort(setup)
    shell(opened, since)
    await opened.workspace.sweep()
    expect(shell(opened, 'cat a b c; ls -A')).toBe(`${texts}a\nb\nc\n`)
    expect(story(opened.workspace)).toEqual(entries)
    expect(opened.events).toContainEqual({
      type: 'timeline.status',
      status: expect.objectContaining({
        warnings: [expect.stringMatching(/left the files as they are, because [ac] changed since.*stet undo 1$/)],
      }),
    })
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
