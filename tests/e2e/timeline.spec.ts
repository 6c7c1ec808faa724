import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, test } from './fixtures'
import { clickOnRow, entriesOf, expectBaseline, fileRow, timelineOf } from './support/timeline'

const files = { 'config.py': 'TIMEOUT = 30\nRETRIES = 3\n', 'docs/notes.md': 'first note\n', 'old.txt': 'keep me\n' }

test('lists changes live by turn, filters them, shows their diffs and restores a deleted file', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ files, settings: { mode: 'acceptEdits', permissions: { allow: ['Bash'] } } })
  const [timeline, entries, dialog] = [timelineOf(page), entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)
  await expect(timeline).toContainText('No changes yet')

  const command = 'echo second note >> docs/notes.md && echo DEBUG = 1 >> config.py'
  api.reply(call('Read', { file_path: 'config.py' }))
  api.reply(call('Edit', { file_path: 'config.py', old_string: 'TIMEOUT = 30', new_string: 'TIMEOUT = 60' }))
  api.reply(call('Bash', { command }))
  await stet.send('Raise the timeout')
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()
  rmSync(join(stet.root, 'old.txt'))

  // The command's entry takes a new id if the watcher sees it half done.
  await expect(timeline.getByRole('row')).toHaveText([
    'Today',
    /^old\.txt−1#[34] · Outside/,
    /^Raise the timeout/,
    /echo second note.*\+2#[23] · Command · config\.py and 1 more/,
    /config\.py\+1−1#1 · Agent/,
  ])
  await expectAccessible(page)

  await test.step('by author and by file', async () => {
    await timeline.getByRole('button', { name: 'All authors' }).click()
    await page.getByRole('menuitemcheckbox', { name: 'Command' }).click()
    await page.keyboard.press('Escape')
    await expect(entries).toHaveText([/echo second note/])
    await timeline.getByLabel('Filter by file').fill('old')
    await timeline.getByRole('button', { name: 'Clear filters' }).click()
    await expect(entries).toHaveCount(3)
    await timeline.getByLabel('Filter by file').fill('notes')
    await expect(entries).toHaveText([/notes\.md and 1 more/])
    await page.keyboard.press('Escape')
    await expect(entries).toHaveCount(3)
  })

  await test.step('the diff of an entry and from it to now, by keyboard', async () => {
    await timeline.getByRole('grid').press('End')
    await page.keyboard.press('Enter')
    await expect(dialog.getByText('TIMEOUT = 60')).toBeVisible()
    await expect(dialog.getByText('DEBUG = 1')).toHaveCount(0)
    await page.keyboard.press('k')
    await expect(dialog).toHaveAccessibleName(command)
    await page.keyboard.press('j')
    await expect(dialog).toHaveAccessibleName('Edit config.py')
    await dialog.getByRole('radio', { name: 'From before it to now' }).click()
    await expect(dialog.getByRole('row')).toHaveText(['config.py', 'docs/notes.md', 'old.txt'])
    await expect(dialog.getByText('DEBUG = 1')).toBeVisible()
    await dialog.getByRole('grid').press('ArrowDown')
    await expect(dialog.getByText('second note')).toBeVisible()
    await expectAccessible(page)
    await page.keyboard.press('Escape')
    await expect(timeline.getByRole('grid')).toBeFocused()
  })

  await test.step('one file’s history counts and undoes that file alone', async () => {
    await entries.nth(1).click()
    await fileRow(dialog, 'config.py').click()
    await dialog.getByRole('button', { name: 'File history' }).click()
    await expect(entries).toHaveText([/\+1#[23]/, /\+1−1#1/])
    await clickOnRow(entries.first(), /^Undo/)
    await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
    await expect(entries).toHaveCount(3)
    expect([stet.read('config.py'), stet.read('docs/notes.md')]).toEqual([
      'TIMEOUT = 60\nRETRIES = 3\n',
      'first note\nsecond note\n',
    ])
    await timeline.getByRole('button', { name: 'Show all files' }).click()
  })

  await test.step('a deleted file comes back, and nothing else changes', async () => {
    await entries.filter({ hasText: 'old.txt' }).click()
    await dialog.getByRole('button', { name: 'Restore file…' }).click()
    const preview = page.getByRole('dialog', { name: 'Restore old.txt' })
    await expect(preview).toContainText('1 file will be brought back.')
    expect(existsSync(join(stet.root, 'old.txt'))).toBe(false)
    await preview.getByRole('button', { name: 'Restore 1 file' }).click()
    await expect(dialog).toHaveCount(0)
    expect([stet.read('old.txt'), stet.read('config.py')]).toEqual(['keep me\n', 'TIMEOUT = 60\nRETRIES = 3\n'])
  })
})
