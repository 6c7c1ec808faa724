import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { printHistory, rewindFiles, undoEntries } from '../../../../src/main/hosts/cli/history-commands'
import { danglingLink } from '../../../support/system'
import { openTestWorkspace } from '../../../support/workspace'
import { command, shell, survey, textOf } from '../../workspace/helpers'

async function printed(work: () => Promise<void>) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  try {
    await work()
    return write.mock.calls.map(([text]) => text).join('')
  } finally {
    write.mockRestore()
  }
}

describe('the command line', () => {
  test('history sweeps, then lists all entries or those of one file or folder', async () => {
    const { workspace, root } = await openTestWorkspace({ 'src/a': 'a' })
    const history = (file?: string, json = true) => printed(() => printHistory(workspace, { file, json }))
    expect(await history(undefined, false)).toBe('No changes are recorded yet.\n')
    await command(workspace, 'rm src/a\n# \u001b[2J')
    shell(workspace, 'echo > src-b')

    const time = expect.stringMatching(/^\d{4}-.*Z$/)
    const first = {
      id: 1,
      time,
      author: 'command',
      label: 'rm src/a\n# \u001b[2J',
      files: [{ path: 'src/a', change: 'deleted' }],
    }
    expect(JSON.parse(await history())).toEqual([first, expect.objectContaining({ id: 2, author: 'outside' })])
    for (const file of ['./src/a', 'src/', join(root, 'src')]) expect(JSON.parse(await history(file))).toEqual([first])
    expect(await history('src', false)).toMatch(/^#1 .* command +rm src\/a\\n# \\x1b\[2J\n +deleted +src\/a\n$/)
    await expect(history('../x')).rejects.toThrow('outside the project')
  })

  test('rewind previews, takes files, folders and links by name, and refuses a name that it does not know', async () => {
    const { workspace } = await openTestWorkspace({ '.gitignore': '.env', 'src/.env': 'old', 'src/a': 'a', b: 'b' })
    const { id } = await command(workspace, 'for f in src/.env src/a b; do printf new > $f; done; ln -s b link')
    const rewind = (files: string[], dryRun = false) => printed(() => rewindFiles(workspace, { id, files, dryRun }))
    const before = survey(workspace)
    expect(await rewind([], true)).toMatch(/^leave +src\/\.env: .*\nchange +b\ndelete +link\nchange +src\/a\n.*dry run/)
    await expect(rewind(['b', 'typo'])).rejects.toThrow('There is no typo')
    expect(survey(workspace)).toEqual(before)

    expect(await rewind(['src', 'link'])).toContain('stet undo 2')
    expect(shell(workspace, 'cat src/.env src/a b; ls')).toBe('newanewb\nsrc\n')
    await rewind(['src/.env'])
    expect(textOf(workspace, 'src/.env')).toBe('old')
    expect(await rewind(['src'])).toBe('Nothing to do.\n')
  })

  test('rewind takes a path as history knows it, whatever link stands there now', async () => {
    const { workspace } = await openTestWorkspace({ 'd/a': 'a' })
    const { id } = await command(workspace, `mv d e; ln -s e d; ln -s . self; ${danglingLink('loop', 'loop')}`)
    const rewind = (...files: string[]) => printed(() => rewindFiles(workspace, { id, files, dryRun: false }))
    await expect(rewind('d/a')).rejects.toThrow('d is no longer a folder')
    await rewind('self', 'loop')
    expect(Object.keys(survey(workspace))).toEqual(['/d', '/e', '/e/a'])
  })

  test('undo says how to restore an ignored file', async () => {
    const { workspace } = await openTestWorkspace({ '.gitignore': '.env', '.env': 'old' })
    await command(workspace, 'rm .env')
    const text = await printed(() => undoEntries(workspace, { ids: [1], dryRun: false }))
    expect(text).toContain('Nothing was changed.\nTo restore an ignored file: stet rewind 1 --file PATH')
  })

  test('undo names its conflicts, also in a dry run', async () => {
    const { workspace } = await openTestWorkspace({ a: 'a\n' })
    await command(workspace, 'echo one > a')
    shell(workspace, 'echo two > a')
    await expect(undoEntries(workspace, { ids: [1], dryRun: true })).rejects.toThrow(/overlap in:\n +a\n/)
    await printed(() => undoEntries(workspace, { ids: [1, 2], dryRun: false }))
    expect(textOf(workspace, 'a')).toBe('a\n')
  })
})
