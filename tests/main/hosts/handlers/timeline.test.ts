import { expect, test } from 'vitest'
import { timelineHandlers } from '../../../../src/main/hosts/handlers/timeline'
import type { Files } from '../../../support/scratch'
import { openTestWorkspace } from '../../../support/workspace'
import { command, edit, listed, shell, textOf } from '../../workspace/helpers'

async function open(files: Files) {
  const { workspace } = await openTestWorkspace(files)
  const whenStopped: string[] = []
  const stopTurns = async () => void whenStopped.push(textOf(workspace, 'a'))
  return { workspace, whenStopped, handlers: timelineHandlers(workspace, stopTurns) }
}

test('lists by page, author and path, with the matching files first', async () => {
  const { workspace, handlers } = await open({})
  await edit(workspace, { a: '1' })
  await edit(workspace, Object.fromEntries([...'bcdefghijk', 'z/100%_A'].map((name) => [name, name])))
  await edit(workspace, { a: '2' }, { author: 'user', label: 'Typed' })
  const list = (input: object) => handlers['timeline.list']({ limit: 10, ...input })
  const ids = async (input: object) => (await list(input)).entries.map(({ id }) => id)

  expect(await list({ limit: 2 })).toMatchObject({ entries: [{ id: 3 }, { id: 2, fileCount: 11 }], hasMore: true })
  expect(await list({ before: 2 })).toMatchObject({ entries: [{ id: 1 }], hasMore: false })
  expect(await ids({ authors: ['user', 'outside'] })).toEqual([3])
  expect(await Promise.all([{ path: 'a' }, { path: 'a', exact: true }, { path: '%' }].map(ids))).toEqual([
    [3, 2, 1],
    [3, 1],
    [2],
  ])
  const [{ files }] = (await list({ path: '100' })).entries
  expect([files[0].path, files.length]).toEqual(['z/100%_A', 8])
  expect((await handlers['timeline.entry']({ id: 2 })).files).toHaveLength(11)
})

test('gives counts and diffs: of an entry, up to now, and of a preview', async () => {
  const { workspace, handlers, whenStopped } = await open({ a: 'one\n', b: 'b\n', old: 'moved\n' })
  const { id } = await command(workspace, 'echo two >> a; rm b; mv old new; ln -s a link')
  await edit(workspace, { binary: Buffer.of(0, 1) })
  shell(workspace, 'echo three >> a')
  expect(await handlers['timeline.counts']({ ids: [1, 2] })).toEqual({ 1: { added: 1, removed: 1 }, 2: null })
  expect(await handlers['timeline.counts']({ ids: [1], path: 'a' })).toEqual({ 1: { added: 1, removed: 0 } })

  const diff = (path: string) => handlers['timeline.diff']({ id, path })
  expect((await diff('a')).body).toMatchObject({ before: 'one\n', after: 'one\ntwo\n' })
  expect(await diff('new')).toMatchObject({ movedFrom: 'old', counts: { added: 0, removed: 0 } })
  expect((await diff('link')).body).toEqual({ kind: 'described', description: 'Before: nothing. After: a link to a.' })

  const files = await handlers['timeline.filesSince']({ id })
  expect(listed({ files })).toEqual([
    'modified a',
    'deleted b',
    'added binary',
    'added link',
    'added new',
    'deleted old',
  ])
  expect((await handlers['timeline.diffSince']({ id, path: 'a' })).body).toMatchObject({
    before: 'one\n',
    after: 'one\ntwo\nthree\n',
  })

  const request = { kind: 'rewind' as const, entry: id, paths: ['a', 'b'] }
  const preview = await handlers['timeline.preview']({ request })
  expect(preview.files).toMatchObject([{ authors: ['command', 'outside'] }, { change: 'added' }])
  expect((await handlers['timeline.previewDiff']({ request, path: 'a' })).counts).toEqual({ added: 0, removed: 2 })
  await handlers['timeline.restore']({ request, token: preview.token })
  expect([whenStopped, textOf(workspace, 'a')]).toEqual([['one\ntwo\nthree\n'], 'one\n'])
  expect((await handlers['timeline.status']({})).sizeBytes).toBeGreaterThan(0)
})
