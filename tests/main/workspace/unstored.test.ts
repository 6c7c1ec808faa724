import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Change } from '../../../src/main/history/file-state'
import { openHistory } from '../../../src/main/history/history'
import { StaleFileError } from '../../../src/main/workspace/errors'
import { createWriter } from '../../../src/main/workspace/queue/writer'
import { openTestWorkspace } from '../../support/workspace'
import { AGENT, command, shell, survey } from './helpers'

const BIG = 'truncate -s 21M'

/** Runs `script`, and gives a way to hand its inverse straight to the writer. `moves` maps old names to new ones. */
async function afterCommand(setup: string, script: string, moves: Record<string, string> = {}) {
  const opened = await openTestWorkspace({ a: 'a', z: 'z' })
  await command(opened.workspace, setup)
  const start = survey(opened)
  const { id } = await command(opened.workspace, script)
  const history = openHistory(opened.store.db)
  const changes: Change[] = [...history.timeline.changes({ entries: [id] })].map(({ path, before, after }) => {
    return { path, before: after, after: before, movedFrom: moves[path] }
  })
  const writer = createWriter({ root: opened.root, history }, opened.store.file, () => AGENT)
  return { ...opened, start, id, goBack: () => writer.write({ changes, origin: AGENT, pins: false, fresh: [] }) }
}

describe('a file that history does not store', () => {
  test.each([
    ['is removed', `mkdir -p d/e; ${BIG} d/e/big; echo > a`],
    ['gives way to a stored file', `${BIG} a`],
    ['gives way to a folder', `rm -r in; ${BIG} in`],
    ['goes with a folder that gives way to a file', `rm a; mkdir a; ${BIG} a/big`],
  ])('%s', async (_, script) => {
    const opened = await afterCommand('mkdir in; echo > in/f', script)
    await opened.goBack()
    expect(survey(opened)).toEqual(opened.start)
    await opened.workspace.sweep()
    expect(opened.workspace.latestEntryId()).toBe(opened.id + 1)
  })

  test.each([
    ['it has changed', 'echo >> big2', 'big2'],
    ['another step fails', 'echo mine > z', 'z'],
  ])('stays, with every other, when %s', async (_, meanwhile, stale) => {
    const opened = await afterCommand('echo > b', `${BIG} big1 big2 big3; echo > a; echo > z`)
    shell(opened, meanwhile)
    const before = survey(opened)
    await expect(opened.goBack()).rejects.toEqual(new StaleFileError(stale))
    expect(survey(opened)).toEqual(before)
  })

  test.each([
    ['with its folder', 'mv d e', 'e/big'],
    ['from over a stored file', 'mv d/big a', 'a'],
    ['onto a stored file', 'mv d/big old; echo > d/big', 'old'],
  ])('is moved back %s', async (_, script, now) => {
    const opened = await afterCommand(`mkdir d; ${BIG} d/big`, script, { 'd/big': now })
    const { ino } = statSync(join(opened.root, now))
    await opened.goBack()
    expect([survey(opened), statSync(join(opened.root, 'd/big')).ino]).toEqual([opened.start, ino])
    await opened.workspace.sweep()
    expect(opened.workspace.latestEntryId()).toBe(opened.id + 1)
  })

  test.each([
    ['its old name is taken', 'echo mine > big', 'big'],
    ['a later step fails', 'echo mine > e/other', 'e'],
  ])('stays where it is when %s', async (_, meanwhile, stale) => {
    const opened = await afterCommand(`${BIG} big`, 'mkdir e; mv big e; echo > a', { big: 'e/big' })
    shell(opened, meanwhile)
    const before = survey(opened)
    await expect(opened.goBack()).rejects.toEqual(new StaleFileError(stale))
    expect(survey(opened)).toEqual(before)
  })
})
