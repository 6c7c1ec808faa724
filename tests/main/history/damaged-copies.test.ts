import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Database } from '../../../src/main/store/store'
import { hashSync } from '../../../src/main/support/hash'
import { writeFiles } from '../../support/scratch'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { command, edit, rewind, undo } from '../workspace/helpers'
import { KB, MB, noise } from './noise'

type Opened = Awaited<ReturnType<typeof openTestWorkspace>>

function flipBit(db: Database, table: string, column: string, id: number) {
  const sql = `SELECT CAST(${column} AS BLOB) AS value FROM ${table} WHERE id = ?`
  const bytes = Buffer.from(db.get<{ value: ArrayBuffer }>(sql, [id])!.value)
  bytes[bytes.length >> 1] ^= column === 'data' ? 1 : 0x80
  db.run(`UPDATE ${table} SET ${column} = ? WHERE id = ?`, [bytes, id])
}

/** Damages the stored copy, and opens the project again so that nothing is remembered. */
async function rot(opened: Opened, content: Buffer, part = 'data') {
  const { db } = opened.store
  const sql = "SELECT id, chunks->>'$[1][0]' AS chunk FROM contents WHERE hash = unhex(?)"
  const { id, chunk } = db.get<{ id: number; chunk: number | null }>(sql, [hashSync(content)])!
  if (chunk && part === 'data') flipBit(db, 'chunks', 'data', chunk)
  else flipBit(db, 'contents', part, id)
  await opened.close()
  return reopenWorkspace(opened)
}

const hashAt = ({ root }: Opened, path: string) => hashSync(readFileSync(join(root, path)))

describe.each([
  ['a small file', noise(KB), 'data'],
  ['a chunk', noise(2 * MB), 'data'],
  ['a list of chunks', noise(300 * KB), 'chunks'],
])('with a bit flipped in %s', (_, content, part) => {
  const damaged = async () => rot(await openTestWorkspace({ 'work/a': content }), content, part)

  test('an edit mends the copy before it overwrites the file', async () => {
    const first = await damaged()
    const entry = await edit(first.workspace, { 'work/a': 'agent' })
    await first.close()
    const opened = await reopenWorkspace(first)
    await rewind(opened.workspace, entry)
    expect(hashAt(opened, 'work/a')).toBe(hashSync(content))
  })

  test('reading takes the bytes from the disk', async () => {
    const { workspace } = await damaged()
    expect(hashSync(await workspace.contents.read(hashSync(content)))).toBe(hashSync(content))
  })

  test('a copy that cannot be mended is an error that names the file, and changes nothing', async () => {
    const first = await openTestWorkspace({ 'work/a': content })
    const entry = await edit(first.workspace, { 'work/a': 'agent' })
    const opened = await rot(first, content, part)
    await expect(rewind(opened.workspace, entry)).rejects.toThrow("History's copy of work/a is damaged")
    expect(hashAt(opened, 'work/a')).toBe(hashSync('agent'))
  })
})

test('a new version does not take over a damaged chunk', async () => {
  const [old, next] = [noise(MB), Buffer.concat([noise(MB), Buffer.from('more')])]
  const opened = await rot(await openTestWorkspace({ a: old }), old)
  await edit(opened.workspace, { b: next })
  await edit(opened.workspace, { b: null })
  writeFiles(opened.root, { a: '' })
  await opened.close()
  const { workspace } = await reopenWorkspace(opened)
  expect(hashSync(await workspace.contents.read(hashSync(next)))).toBe(hashSync(next))
})

/** Sweeps until history trusts the files' times, since a file that a sweep reads again is mended anyway. */
async function settle({ workspace, store }: Opened) {
  const unsettled = () =>
    workspace.sweep().then(() => store.db.all("SELECT 1 FROM tree WHERE state->>'hash' NOTNULL AND stamp ISNULL"))
  await expect.poll(unsettled, { timeout: 20_000 }).toEqual([])
}

test('a rewind mends the copy of what it overwrites, so that it can be undone', async () => {
  const content = noise(KB)
  const first = await openTestWorkspace({ a: 'old' })
  const entry = await edit(first.workspace, { a: content })
  await settle(first)
  const opened = await rot(first, content)
  await undo(opened.workspace, await rewind(opened.workspace, entry))
  expect(hashAt(opened, 'a')).toBe(hashSync(content))
})

describe('before a command', () => {
  const content = noise(KB)
  const crowd = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`crowd/${index}`, `${index}`]))

  test.each([
    ['the files of a small project are mended', {}, ['rm w*/*']],
    ['the files that it names are mended', crowd, ['echo > "./work/a"']],
    ['the files in a folder that it names are mended', crowd, ['rm -r work/']],
    ['each round goes on where the last ended', crowd, ['true', 'rm w*/*']],
  ])('%s', async (_, others, scripts) => {
    const first = await openTestWorkspace({ ...others, 'work/a': content })
    await settle(first)
    const opened = await rot(first, content)
    for (const script of scripts) await command(opened.workspace, script)
    await rewind(opened.workspace, { id: 1 })
    expect(hashAt(opened, 'work/a')).toBe(hashSync(content))
  })
})
