import { describe, expect, test } from 'vitest'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { command, edit, listed, rewind, shell, survey, textOf } from './helpers'

describe('what history holds when a rule starts to ignore it', () => {
  test('stays covered, through restarts and rewinds, while new files are not', async () => {
    const first = await openTestWorkspace({ 'notes.txt': 'n', 'data/a': 'a', 'data/deep/b': 'b' })
    await command(first.workspace, 'chmod 700 data; printf "data/\\n*.txt" > .gitignore')
    await first.close()
    const { workspace } = await reopenWorkspace(first)
    const start = survey(workspace)
    const cases = {
      'head -c 2000000 /dev/zero > notes.txt': ['modified notes.txt'],
      'rm notes.txt': ['deleted notes.txt'],
      'rm -r data/deep': ['deleted data/deep/b'],
      'echo more >> data/deep/b; rm data/a': ['deleted data/a', 'modified data/deep/b'],
      'rm -r data': ['deleted data/a', 'deleted data/deep/b'],
    }
    for (const [script, expected] of [...Object.entries(cases), ...Object.entries(cases)]) {
      const entry = await command(workspace, script)
      expect(listed(entry), script).toEqual(expected)
      await rewind(workspace, entry)
      expect(survey(workspace), script).toEqual(start)
    }
    expect(await command(workspace, 'mkdir data/new; echo > data/new/c; echo > data/d')).toBeUndefined()
    expect(listed(await command(workspace, 'rm .gitignore'))).toEqual(['deleted .gitignore'])
    expect(listed(await command(workspace, 'rm data/a data/d'))).toEqual(['deleted data/a', 'deleted data/d'])
  })

  test('comes back from a folder with thousands of files', { timeout: 60_000 }, async () => {
    const files = Object.fromEntries(Array.from({ length: 2100 }, (_, at) => [`out/${at % 30}/${at}`, `${at}`]))
    const { workspace } = await openTestWorkspace(files)
    await command(workspace, 'echo out > .gitignore')
    const entry = await command(workspace, 'rm out/1/1; echo new > out/2/t; mv out/2/t out/2/2')
    expect(listed(entry)).toEqual(['deleted out/1/1', 'modified out/2/2'])
    await rewind(workspace, entry)
    expect([textOf(workspace, 'out/1/1'), textOf(workspace, 'out/2/2')]).toEqual(['1', '2'])
    expect((await command(workspace, 'rm -r out')).fileCount).toBe(2100)
  })

  test('includes a file that a tool made, with its folder, inside an ignored one', async () => {
    const { workspace } = await openTestWorkspace({ 'node_modules/p/i.js': '' })
    await edit(workspace, { 'node_modules/p/new/j.js': 'mine' })
    shell(workspace, 'echo > node_modules/p/new/other.js')
    expect(listed(await command(workspace, 'echo > node_modules/p/new/j.js'))).toEqual([
      'modified node_modules/p/new/j.js',
    ])
  })
})
