import { linkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../../support/fixtures'
import { openTestWorkspace } from '../../support/workspace'
import { command, edit, listed, shell } from './helpers'

const FILES = { 'a/deep/x.txt': 'x\n', 'b/y.txt': 'y\n' }
test('commands and the changes between them each get their own entry, whatever happens to the folders', async () => {
  const { workspace } = await openTestWorkspace(FILES)
  async function run(command: string) {
    const recording = await workspace.startRecording({ author: 'command', label: command })
    shell(workspace, command)
    await recording.end()
  }
  await run('true')
  shell(workspace, 'echo mine >> b/y.txt')
  await run('echo theirs > b/y.txt')
  await run('rm -r a/deep && mkdir a/deep && echo new > a/deep/x.txt')
  await run('echo again >> a/deep/x.txt')
  await run('mkdir -p c/d && echo z > c/d/z.txt')
  await run('echo z >> c/d/z.txt')
  await run('ln b/y.txt c/twin && echo both >> c/twin')

  expect(workspace.entriesAfter(0).map(({ author, files }) => `${author} ${files.map(({ path }) => path)}`)).toEqual([
    'outside b/y.txt',
    'command b/y.txt',
    'command a/deep/x.txt',
    'command a/deep/x.txt',
    'command c/d/z.txt',
    'command c/d/z.txt',
    'command b/y.txt,c/twin',
  ])
})

test('a command is seen in folders that an edit or another sweep made known', async () => {
  const { workspace } = await openTestWorkspace(FILES)
  await command(workspace, 'true')
  await edit(workspace, { 'made/deep/er/x': 'x' })
  shell(workspace, 'mkdir -p swept/deep; echo > swept/deep/y')
  await workspace.sweep()
  const entry = await command(workspace, 'echo more | tee -a made/deep/er/x swept/deep/y')
  expect(listed(entry)).toEqual(['modified made/deep/er/x', 'modified swept/deep/y'])
})

test('a write through a hard link outside the project belongs to the command that made it', async () => {
  const { root, workspace } = await openTestWorkspace(FILES)
  const twin = join(scratch().root, 'twin')
  await command(workspace, 'true')
  const recording = await workspace.startRecording({ author: 'command', label: 'link and write' })
  linkSync(join(root, 'a/deep/x.txt'), twin)
  writeFileSync(twin, 'changed from afar\n')
  expect(listed(await recording.end())).toEqual(['modified a/deep/x.txt'])
})

test("an old background command's card lists later changes, which go back only by name", async () => {
  const { workspace } = await openTestWorkspace(FILES)
  const recording = await workspace.startRecording({ author: 'command', label: 'serve' }, { background: true })
  shell(workspace, 'echo > early')
  await workspace.sweep()
  vi.setSystemTime(Date.now() + 60_000)
  onTestFinished(() => void vi.useRealTimers())
  shell(workspace, 'echo > late')
  await workspace.sweep()
  expect(await command(workspace, 'echo > other')).toMatchObject({ label: 'echo > other', ambiguous: false })
  await recording.end()

  const { entries, files, mayBeOthers } = (await workspace.views.ofCommand(recording.run, 10))!
  expect([listed({ files }), mayBeOthers]).toEqual([['added early', 'added late'], true])
  const preview = await workspace.previewRestore({ kind: 'undo', entries, skipsUndone: true })
  expect(preview).toMatchObject({ files: [{ path: 'early' }], leftAlone: [{ path: 'late', kind: 'inferred' }] })
})
