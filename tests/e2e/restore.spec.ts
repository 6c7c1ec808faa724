import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, runInTerminal, test } from './fixtures'
import { clickOnRow, entriesOf, expectBaseline, fileRow, timelineOf } from './support/timeline'

const settings = { shell: 'bash', mode: 'acceptEdits' as const, permissions: { allow: ['Bash'] } }
const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n7\n${last}\n`

test('a rewind shows all that it will do, follows the ticks, refuses when out of date and can be undone', async ({
  page,
  api,
  stet,
}) => {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: stet.root })
  stet.write({ 'a.txt': 'a one\n', 'mine.txt': 'mine\n', '.gitignore': '.env\n', '.env': 'KEY=1\n', 'huge.bin': '' })
  truncateSync(join(stet.root, 'huge.bin'), 22_000_000)
  git('init', '--quiet')
  git('commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=First')
  await stet.start({ settings })
  const [entries, dialog] = [entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)

  const command = 'echo a two > a.txt; echo new > new.txt; echo KEY=2 > .env; echo more >> huge.bin'
  api.reply(call('Bash', { command }))
  await stet.send('Change things')
  await expect(entries).toHaveText([/Not stored/])
  git('commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Second')
  stet.write({ 'mine.txt': 'my own work\n' })
  await expect(entries).toHaveCount(2)
  await expect(timelineOf(page)).toContainText('Second')

  await clickOnRow(entries.last(), /^Rewind to before/)
  await expect(dialog).toContainText('2 files will be changed, 1 deleted. 2 left alone.')
  await expect(dialog).toContainText('HEAD')
  await expect(dialog).toContainText('In mine.txt, this takes back changes that the agent did not make.')
  await expect(dialog.getByRole('row')).toContainText(['huge.bin', '.env', 'a.txt', 'mine.txt', 'new.txt'])
  await fileRow(dialog, 'a.txt').click()
  await expect(dialog.getByText('a one')).toBeVisible()
  await expect(fileRow(dialog, 'new.txt')).toContainText('Will be deleted')
  await expect(fileRow(dialog, 'huge.bin')).toContainText(/Cannot come back.*large/)
  await expect(fileRow(dialog, 'huge.bin').getByRole('checkbox')).toHaveCount(0)
  await expect(dialog.getByRole('checkbox', { name: '.env' })).not.toBeChecked()
  await expectAccessible(page)

  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Space')
  await expect(fileRow(dialog, 'mine.txt')).toContainText('Left alone')
  await dialog.getByRole('checkbox', { name: '.env' }).check()
  await expect(dialog.getByText('KEY=1')).toBeVisible()

  stet.write({ 'a.txt': 'a three\n' })
  await expect(dialog).toContainText('Files have changed since this preview was made.')
  await dialog.getByRole('button', { name: 'Rewind 3 files' }).click()
  await expect(dialog.getByRole('alert')).toBeVisible()
  await expect(fileRow(dialog, 'a.txt')).toContainText('Outside')
  expect([stet.read('a.txt'), stet.read('new.txt')]).toEqual(['a three\n', 'new\n'])

  await dialog.getByRole('button', { name: 'Rewind 3 files' }).click()
  await expect(dialog).toHaveCount(0)
  expect(['a.txt', 'mine.txt', '.env'].map(stet.read)).toEqual(['a one\n', 'my own work\n', 'KEY=1\n'])
  expect(existsSync(join(stet.root, 'new.txt'))).toBe(false)

  await page.getByRole('status').getByRole('button', { name: 'Undo', exact: true }).click()
  await expect(dialog.getByRole('button', { name: 'Undo 3 files' })).toBeEnabled()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(dialog).toHaveCount(0)
  expect(['a.txt', 'new.txt', '.env'].map(stet.read)).toEqual(['a three\n', 'new\n', 'KEY=2\n'])
})

test('a command’s card reverts it, and an undo of several entries stops at a conflict', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }, settings })
  const [entries, dialog] = [entriesOf(page), page.getByRole('dialog')]
  for (const name of ['a', 'b', 'c']) api.reply(call('Bash', { command: `echo ${name}-$((6 * 7)) > ${name}.txt` }))
  await stet.send('Run three commands')
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()

  const card = page.getByRole('group', { name: 'Changed files' }).filter({ hasText: 'c.txt' })
  await expect(card.getByText('c-42')).toBeVisible()
  await card.getByRole('button', { name: 'Revert' }).click()
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
  await expect(card).toContainText('Reverted')
  await expect(entries.nth(1)).toContainText('Undone')
  expect(stet.read('c.txt')).toBe('c\n')

  stet.write({ 'a.txt': 'mine\n' })
  await expect(entries).toHaveCount(5)
  await timelineOf(page).getByRole('grid').focus()
  for (const key of ['End', 'Space', 'ArrowUp', 'Space', 'u']) await page.keyboard.press(key)
  await expect(dialog).toHaveAccessibleName('Undo 2 changes')
  await expect(fileRow(dialog, 'a.txt')).toContainText('Conflict')
  await expect(dialog.getByRole('button', { name: 'Undo', exact: true })).toBeDisabled()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Leave it out' }).click()
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
  await expect(dialog).toHaveCount(0)
  expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['mine\n', 'b\n'])
})

test('a notice shows its cause and diff, and going back to a message spares the person’s edit', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ files: { 'a.txt': lines('top', 'bottom') }, settings })
  const dialog = page.getByRole('dialog')
  const message = (text: string) => page.getByRole('article', { name: 'You' }).filter({ hasText: text })
  await expectBaseline(page)
  api.reply(call('Read', { file_path: 'a.txt' }))
  api.reply(call('Edit', { file_path: 'a.txt', old_string: 'top', new_string: 'by the agent' }))
  await stet.send('Edit the top')
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()

  await runInTerminal(page, 'echo mine-$((6 * 7)) >> a.txt')
  const notice = page.getByRole('group', { name: 'Notice' })
  await expect(notice).toContainText(/Changed in the terminal.*echo mine.*Agent will be told.*a\.txt/)
  await expect(notice.getByText('mine-42')).toBeVisible()
  api.reply('Noted.')
  await stet.send('Anything new?')
  await expect(notice).toContainText('Agent was told')
  await expect(page.getByText('Noted.')).toBeVisible()

  await test.step('the conversation alone', async () => {
    await clickOnRow(message('Anything new?'), 'Go back to here')
    await expect(dialog.getByRole('radio', { name: 'Files only' })).toBeDisabled()
    await dialog.getByRole('button', { name: 'Go back' }).click()
    await expect(page.getByText('Noted.')).toHaveCount(0)
    await expect(page.getByLabel('Message', { exact: true })).toHaveValue('Anything new?')
    await page.getByLabel('Message', { exact: true }).clear()
  })

  await test.step('the files alone, and back again', async () => {
    await clickOnRow(message('Edit the top'), 'Go back to here')
    await dialog.getByRole('radio', { name: 'Files only' }).click()
    await expect(dialog.getByText('by the agent')).toBeVisible()
    await expectAccessible(page)
    await dialog.getByRole('button', { name: 'Go back' }).click()
    await expect(dialog).toHaveCount(0)
    expect(stet.read('a.txt')).toBe(lines('top', 'bottom\nmine-42'))
    await expect(message('Edit the top')).toHaveCount(1)
    await page.getByRole('status').getByRole('button', { name: 'Undo', exact: true }).click()
    await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
    await expect(dialog).toHaveCount(0)
    expect(stet.read('a.txt')).toBe(lines('by the agent', 'bottom\nmine-42'))
  })

  await test.step('both', async () => {
    await clickOnRow(message('Edit the top'), 'Go back to here')
    await expect(dialog).toContainText('1 file will be changed.')
    await dialog.getByRole('button', { name: 'Go back' }).click()
    await expect(page.getByLabel('Message', { exact: true })).toHaveValue('Edit the top')
    await expect(message('Edit the top')).toHaveCount(0)
    expect(stet.read('a.txt')).toBe(lines('top', 'bottom\nmine-42'))
  })
})

test('Revert moves a renamed .env back, and says that a deleted ignored folder cannot come back', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({
    files: { '.gitignore': '.env\ndata/\n', '.env': 'KEY=1\n', 'data/results.csv': '1,2\n' },
    settings,
  })
  const dialog = page.getByRole('dialog')
  api.reply(call('Bash', { command: 'mv .env .env.bak; rm -r data' }))
  await stet.send('Tidy up')
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()

  const card = page.getByRole('group', { name: 'Changed files' })
  await card.getByRole('button', { name: 'Revert' }).click()
  await expect(dialog.getByRole('row')).toHaveText([/data.*Cannot come back/, /\.env.*Moves back.*From \.env\.bak/])
  await expect(dialog).toContainText('History has no copy of data to bring back.')
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Undo 1 file' }).click()
  await expect(card).toContainText('Partly reverted')
  expect([stet.read('.env'), existsSync(join(stet.root, '.env.bak'))]).toEqual(['KEY=1\n', false])
})

test('going back leaves what the person saved or typed while a command ran', async ({ page, api, stet }) => {
  await stet.start({ files: { 'mine.txt': 'old\n' }, settings })
  const [entries, dialog] = [entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)
  const command = 'echo made > made.txt; until [ -e ../go-on ]; do sleep 0.1; done'
  api.reply(call('Write', { file_path: 'agent.txt', content: 'agent\n' }), call('Bash', { command }))
  await stet.send('Wait for it')
  await expect(entries).toHaveCount(2)
  stet.write({ 'mine.txt': 'saved\n' })
  await expect(entries).toHaveText([/made\.txt and 1 more/, /agent\.txt/])
  await runInTerminal(page, 'echo typed > typed.txt')
  await expect(entries.first()).toContainText(/Terminal.*typed\.txt/)
  stet.write({ '../go-on': '' })
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()

  await clickOnRow(page.getByRole('article', { name: 'You' }), 'Go back to here')
  await expect(dialog.getByRole('row')).toHaveText([/made\.txt.*Left alone/, /mine\.txt.*Left alone/, /agent\.txt/])
  await dialog.getByRole('button', { name: 'Take them back too' }).click()
  await dialog.getByRole('checkbox', { name: 'mine.txt' }).uncheck()
  await dialog.getByRole('button', { name: 'Go back' }).click()
  await expect(dialog).toHaveCount(0)
  expect(readdirSync(stet.root)).toEqual(['mine.txt', 'typed.txt'])
  expect(stet.read('mine.txt')).toBe('saved\n')
})
