import { chmodSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { commitAll, git, initRepository } from '../support/git'
import { expect, expectAccessible, test } from './fixtures'
import { button, edit, fileOf, hunkOf, numbered, openDraft, pageOf, press, read, row } from './support/cards'

const crlf = (text: string) => text.replaceAll('\n', '\r\n')
const FILES = { 'src/a.ts': crlf(numbered(300)), 'mine.txt': 'mine\n', 'old.txt': numbered(5) }
const HOOK = '.git/hooks/pre-commit'

test('a turn ends in Changes, where hunks are reverted, commented on and committed', async ({ page, api, stet }) => {
  const { root } = stet
  stet.write(FILES)
  initRepository(root)
  commitAll(root)
  stet.write({ 'mine.txt': 'staged\n', [HOOK]: '#!/bin/sh\necho "lint: not tidy" >&2\nexit 1\n' })
  chmodSync(join(root, HOOK), 0o755)
  git(root, 'add', 'mine.txt')
  await stet.start({ settings: { mode: 'acceptEdits' } })
  await expect(page.getByRole('banner')).toContainText('main')

  api.reply(...read('src/a.ts'))
  api.reply(...[2, 100, 250].map((line) => edit('src/a.ts', `v${line} = ${line}`, `v${line} = 'new'`)))
  api.reply('See `src/a.ts:250`.')
  await stet.send('Go')
  await button(page, 'src/a.ts:250').click()
  await expect(row(page.getByRole('dialog'), "v250 = 'new'")).toBeInViewport()
  await press(page, 'Escape')

  const view = pageOf(page, 'Changes')
  const file = fileOf(view, 'src/a.ts')
  await test.step('a comment follows its line to the agent, and a hunk is reverted', async () => {
    await button(page.getByRole('group', { name: 'Files of this turn' }), 'a.ts').click()
    await expect(hunkOf(file, 1)).toContainText('Agent')
    await button(hunkOf(file, 2), 'Comment').click()
    await view.getByLabel('Comment on line 100').fill('Why a string?')
    await press(page, 'Enter')
    await button(hunkOf(file, 3), 'Revert hunk').click()
    await expect(hunkOf(file, 3)).toBeHidden()
    const edited = crlf(numbered(300, { 2: "const v2 = 'new'", 100: "const v100 = 'new'" }))
    expect(stet.read('src/a.ts')).toBe(edited)
    stet.write({ 'src/a.ts': `// Mine\r\n${edited}` })
    await expect(button(view, 'Delete the comment on line 101')).toBeVisible()
    const asked = api.reply('It is a name.')
    await button(view, 'Send to the agent').click()
    expect(JSON.stringify(await asked.request)).toContain("src/a.ts:101\\n> const v100 = 'new'\\nWhy a string?")
    await expect(page.getByText('It is a name.')).toBeVisible()
  })

  await test.step('a hook refuses, and then the chosen hunk and the move are committed', async () => {
    renameSync(join(root, 'old.txt'), join(root, 'new.txt'))
    await button(page, 'Changes').click()
    await expect(fileOf(view, 'new.txt')).toContainText(/old\.txt.*new\.txt.*Move/)
    await expect(view).toContainText('1 of 3 files chosen')
    await view.getByLabel('Commit mine.txt').uncheck()
    await view.getByLabel('Commit new.txt').check()
    await hunkOf(file, 2).getByRole('checkbox').check()
    api.reply('Name v100')
    await button(view, 'Suggest').click()
    await expect(view.getByLabel('Commit message')).toHaveValue('Name v100')
    await press(page, 'ControlOrMeta+Enter')
    await expect(view.getByRole('alert')).toContainText('Nothing was committed')
    await expect(view.getByRole('group', { name: 'Output' })).toContainText('lint: not tidy')
    await expectAccessible(page)
    rmSync(join(root, HOOK))
    await button(view, 'Commit 2 files').click()
    await expect(view).toContainText('1 of 2 files chosen')
    expect(git(root, 'show', 'HEAD:src/a.ts')).toBe(crlf(numbered(300, { 100: "const v100 = 'new'" })))
    expect(git(root, 'status', '--short')).toBe('M  mine.txt\n M src/a.ts\n')
  })

  await press(page, 'Escape')
  git(root, 'checkout', '--quiet', '-b', 'topic')
  await expect(page.getByRole('banner')).toContainText('topic')
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText(/Checked out topic.*Name v100/)
})

test('a draft is applied and committed in one step', async ({ page, api, stet }) => {
  stet.write({ 'a.ts': numbered(30) })
  initRepository(stet.root)
  commitAll(stet.root)
  await stet.start({ files: { 'a.ts': numbered(30, { 1: '// Mine' }) }, settings: { mode: 'draft' } })
  api.reply(...read('a.ts'))
  api.reply(edit('a.ts', 'v30 = 30', 'v30 = 0'))
  api.reply('Done.')
  await stet.send('Go')
  await expect(page.getByText('Done.')).toBeVisible()
  await button(await openDraft(page), 'Apply and commit…').click()
  api.reply('Start v30 at zero')
  await button(page, 'Suggest').click()
  await expect(page.getByLabel('Commit message')).toHaveValue('Start v30 at zero')
  await button(page, 'Apply and commit').click()
  await expect(page.getByText(/^Committed /)).toBeVisible()
  expect(git(stet.root, 'show', 'HEAD:a.ts')).toBe(numbered(30, { 30: 'const v30 = 0' }))
  expect(stet.read('a.ts')).toBe(numbered(30, { 1: '// Mine', 30: 'const v30 = 0' }))
})
