import { execSync } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { Touches } from '../../../src/main/workspace/sweep/touches'
import { Walker } from '../../../src/main/workspace/sweep/walker'
import { scratch } from '../../support/fixtures'
import { openTestWorkspace } from '../../support/workspace'
import { command, edit, listed, shell } from './helpers'

const FILES = { 'a/deep/x.txt': 'x\n', 'b/y.txt': 'y\n' }
const onLinux = test.skipIf(process.platform !== 'linux')

onLinux.each([
  ['echo more >> a/deep/x.txt', ['a/deep/x.txt']],
  ['true', []],
  ['mv a c', 'all'],
  ['echo b > .gitignore', 'all'],
  ['ln a/deep/x.txt b/twin', 'all'],
  ['cd b && seq 3000 | xargs touch', 'all'],
])('after `%s` a sweep looks at %j', async (command, expected) => {
  const { root } = scratch(FILES)
  const touches = new Touches(root)
  onTestFinished(() => touches.forget())
  const walker = new Walker({ root, ownFolders: [] })
  const scope = () =>
    touches.narrow(walker, async (through, paths) => {
      Array.from(through.walk())
      return paths ?? 'all'
    })
  expect(await scope()).toBe('all')
  execSync(command, { cwd: root })
  expect(await scope()).toEqual(expected)
})

onLinux('commands and the changes between them each get their own entry, whatever happens to the folders', async () => {
  const { root, workspace } = await openTestWorkspace(FILES)
  const sh = (command: string) => execSync(command, { cwd: root })
  async function run(command: string) {
    const recording = await workspace.startRecording({ author: 'command', label: command })
    sh(command)
    await recording.end()
  }
  await run('true')
  sh('echo mine >> b/y.txt')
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

onLinux('a command is seen in folders that an edit or another sweep made known', async () => {
  const { workspace } = await openTestWorkspace(FILES)
  await command(workspace, 'true')
  await edit(workspace, { 'made/deep/er/x': 'x' })
  shell(workspace, 'mkdir -p swept/deep; echo > swept/deep/y')
  await workspace.sweep()
  const entry = await command(workspace, 'echo more | tee -a made/deep/er/x swept/deep/y')
  expect(listed(entry)).toEqual(['modified made/deep/er/x', 'modified swept/deep/y'])
})
