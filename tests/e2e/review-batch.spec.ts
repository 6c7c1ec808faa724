import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, test } from './fixtures'
import { button, cardOf, edit, goToCard, numbered, press, read, row } from './support/cards'

test('staged edits are reviewed in one view, by file and by hunk', async ({ page, api, stet }) => {
  const files = { 'a.c': numbered(40), 'b.txt': 'bee\n', 'c.txt': 'sea\n' }
  await stet.start({ files, settings: { mode: 'batch' } })
  api.reply(...read('a.c', 'b.txt', 'c.txt'))
  api.reply(
    edit('a.c', 'v5 = 5', 'v5 = first("5")'),
    edit('a.c', 'v30 = 30', 'v30 = 3000'),
    edit('b.txt', 'bee', 'wasp'),
  )
  api.reply(edit('a.c', 'first("5")', 'second("5") // again'), edit('c.txt', 'sea', 'ocean'))
  api.reply(call('Write', { file_path: 'd.txt', content: 'new\n' }))
  const last = api.reply('All staged.')
  await stet.send('Go')
  await last.request
  expect(stet.read('a.c')).toBe(files['a.c'])

  await button(page, 'Review batch').click()
  const view = page.getByRole('dialog', { name: 'Review the staged edits' })
  const list = view.getByRole('navigation', { name: 'Files' })
  await expect(list).toContainText('0 of 4 files reviewed')
  await expect(row(view, 'second("5")').getByText('second')).toHaveCSS('color', 'rgb(39, 71, 154)')
  await expect(row(view, 'first("5")')).toHaveCount(0)

  await press(page, 'j', 'j', 'x')
  await expectAccessible(page)
  await press(page, 'v')
  await expect(row(view, 'wasp')).toBeVisible()
  await press(page, 'c')
  await view.getByRole('textbox', { name: 'Comment on old line 1' }).fill('Wasps sting')
  await press(page, 'Enter', 'Shift+X')
  await expect(list).toContainText('2 of 4 files reviewed')

  await test.step('a conflict in one file holds back all of them', async () => {
    stet.write({ 'c.txt': 'lake\n' })
    await expect(button(view, 'Accept batch')).toBeDisabled()
    await expect(view).toContainText('Reject c.txt first: it has a conflict.')
    expect(existsSync(join(stet.root, 'd.txt'))).toBe(false)
    await list.getByRole('button', { name: 'c.txt' }).click()
    await button(view, 'Reject file').click()
  })

  await expect(view).toContainText('2 of 4 files · 2 of 3 hunks · 1 comment')
  await button(view, 'Accept batch').click()
  await expect(view).toBeHidden()
  expect(['a.c', 'b.txt', 'c.txt', 'd.txt'].map(stet.read)).toEqual([
    numbered(40, { 5: 'const v5 = second("5") // again' }),
    'bee\n',
    'lake\n',
    'new\n',
  ])
  const next = api.reply('Noted.')
  await stet.send('And now?')
  const { told } = await next.request
  for (const words of ['Wasps sting', 'b.txt', '3000']) expect(told).toContain(words)
})

test('rejecting a staged edit flags the one that builds on it', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': numbered(20) }, settings: { mode: 'batch' } })
  api.reply(...read('a.txt'))
  api.reply(edit('a.txt', 'v2 = 2', 'first'), edit('a.txt', 'first', 'second'), edit('a.txt', 'v18 = 18', 'apart'))
  const last = api.reply('All staged.')
  await stet.send('Go')
  await last.request

  const cards = page.getByRole('article', { name: 'Edit a.txt' })
  for (const index of [0, 1]) {
    await cards.nth(index).getByRole('button', { expanded: false }).click()
    if (index === 1) await expect(button(cards.nth(index), 'Accept')).toBeDisabled()
    await button(cards.nth(index), 'Reject').click()
    await expect(cards.nth(index)).toContainText('Rejected')
  }
  await button(page, 'Review batch').click()
  await button(page.getByRole('dialog'), 'Accept batch').click()
  await expect(cards.nth(2)).toContainText('Applied')
  expect(stet.read('a.txt')).toBe(numbered(20, { 18: 'const apart' }))
})

test('a change set is one card, whose files are decided one by one', async ({ page, api, stet }) => {
  stet.write({ 'a.txt': 'one\n' })
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: stet.root })
  git('init', '--quiet')
  git('add', '.')
  git('commit', '--quiet', '-m', 'Start')
  await stet.start()
  api.reply(call('Agent', { description: 'Add files', prompt: 'Add four files', isolation: 'worktree' }))
  const paths = ['b.txt', 'c.txt', 'd.txt', 'e.txt']
  api.reply(...paths.map((file_path) => call('Write', { file_path, content: `in ${file_path}\n` })))
  api.reply('Added.')
  const last = api.reply('Done.')
  await stet.send('Go')

  const card = cardOf(page, 'Change 4 files')
  await goToCard(page, card)
  await expect(row(card, 'in e.txt')).toHaveCount(0)
  await press(page, 'n', 'n', 'n')
  await expect(row(card, 'in e.txt')).toBeInViewport()
  await press(page, 'Shift+X')
  await expect(card).toContainText('3 of 4 files')

  await press(page, 'f')
  const view = page.getByRole('dialog', { name: 'Change 4 files' })
  await expect(row(view, 'in e.txt')).toHaveAttribute('data-struck')
  await button(view, 'Accept').click()
  await expect(cardOf(page, 'Change 3 files')).toBeFocused()
  expect((await last.request).told).toContain('e.txt')
  expect(paths.filter((path) => existsSync(join(stet.root, path)))).toEqual(paths.slice(0, 3))
})
