import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { write } from '../support/tool-calls'
import { call, expect, expectAccessible, test, type Stet } from './fixtures'
import {
  button,
  cardOf,
  edit,
  fileOf,
  goToCard,
  listedIn,
  numbered,
  openDraft,
  pageOf,
  press,
  read,
  row,
} from './support/cards'
import { clickOnRow, entriesOf } from './support/timeline'

test('a draft is reviewed in one view, by file and by hunk', async ({ page, api, stet }) => {
  const files = { 'a.c': numbered(40), 'b.txt': 'bee\n', 'c.txt': 'sea\n' }
  await stet.start({ files, settings: { mode: 'draft' } })
  api.reply(...read('a.c', 'b.txt', 'c.txt'))
  api.reply(
    edit('a.c', 'v5 = 5', 'v5 = first("5")'),
    edit('a.c', 'v30 = 30', 'v30 = 3000'),
    edit('b.txt', 'bee', 'wasp'),
  )
  api.reply(edit('a.c', 'first("5")', 'second("5") // again'), edit('c.txt', 'sea', 'ocean'))
  api.reply(call('Write', { file_path: 'd.txt', content: 'new\n' }))
  const last = api.reply('All done.')
  await stet.send('Go')
  await last.request
  expect(stet.read('a.c')).toBe(files['a.c'])

  const view = await openDraft(page)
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

  await test.step('a conflict is marked, and its file can be rejected', async () => {
    stet.write({ 'c.txt': 'lake\n' })
    await expect(list.getByRole('button', { name: 'c.txt' })).toHaveAccessibleName(/has a conflict/)
    expect(existsSync(join(stet.root, 'd.txt'))).toBe(false)
    await list.getByRole('button', { name: 'c.txt' }).click()
    await button(fileOf(view, 'c.txt'), 'Reject file').click()
  })

  await expect(view).toContainText('2 of 4 files · 1 comment')
  await button(view, 'Apply').click()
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

test('a move, a rejection and a comment each stay with their file while the agent goes on', async ({
  page,
  api,
  stet,
}) => {
  const files = { 'a.txt': numbered(20), 'b.txt': 'bee\n', 'c.txt': 'sea\n', 'd.txt': 'dee\n', 'e.txt': numbered(20) }
  await stet.start({ files, settings: { mode: 'draft' } })
  api.reply(...read(...Object.keys(files)))
  api.reply(call('Move', { from: 'a.txt', to: 'a2.txt' }), call('Move', { from: 'e.txt', to: 'e2.txt' }))
  api.reply(...read('a2.txt', 'e2.txt'))
  api.reply(
    edit('a2.txt', 'v5 = 5', 'five'),
    edit('e2.txt', 'v6 = 6', 'six'),
    edit('b.txt', 'bee', 'wasp'),
    edit('c.txt', 'sea', 'ocean'),
    edit('d.txt', 'dee', 'delta'),
  )
  const goingOn = api
    .reply(
      call('Move', { from: 'b.txt', to: 'b2.txt' }),
      edit('c.txt', 'ocean', 'sea'),
      edit('d.txt', 'delta', 'river'),
    )
    .held()
  api.reply('All done.')
  await stet.send('Go')
  await goingOn.request

  await button(cardOf(page, 'Edit e2.txt'), 'Review').click()
  const view = pageOf(page)
  const listed = (path: string) => listedIn(view, path)
  await expect(listed('e2.txt')).toHaveAttribute('aria-current', 'true')
  await button(fileOf(view, 'e2.txt'), 'Reject move').click()
  await expect(fileOf(view, 'e2.txt')).toContainText('Stays at e.txt.')

  await listed('a2.txt').click()
  await press(page, 'x')
  await expect(row(view, 'five')).toHaveAttribute('data-struck')
  await expect(fileOf(view, 'a2.txt')).toContainText('Moves from a.txt to a2.txt.')
  await expect(listed('a2.txt')).not.toHaveAccessibleName(/rejected/)

  await press(page, 'n', 'Shift+X', 'n', 'c')
  await fileOf(view, 'c.txt').getByRole('textbox').fill('Why salt water?')
  await press(page, 'Enter', 'n', 'v')
  await expect(listed('d.txt')).toHaveAccessibleName(/reviewed/)
  await expect(view.getByText('Why salt water?')).toHaveCount(1)
  await view.getByRole('checkbox', { name: 'Only changes since my last look' }).click()
  await expect(listed('d.txt')).toBeHidden()

  goingOn.release()
  await expect(listed('d.txt')).not.toHaveAccessibleName(/reviewed/)
  await listed('c.txt').click()
  await expect(row(view, 'river')).toBeVisible()
  await expect(fileOf(view, 'c.txt')).toContainText('Nothing is proposed for this file any more.')
  await expect(fileOf(view, 'c.txt')).toContainText('Why salt water?')
  await view.getByRole('checkbox', { name: 'Only changes since my last look' }).click()
  await expect(listed('b2.txt')).toHaveAccessibleName(/needs another look/)
  await expect(button(view, 'Apply')).toBeDisabled()
  await listed('b2.txt').click()
  await button(view, 'I have looked').click()
  await expect(listed('b2.txt')).toHaveAccessibleName(/rejected/)

  await button(view, 'Apply').click()
  await expect(view).toBeHidden()
  expect(Object.fromEntries(readdirSync(stet.root).map((name) => [name, stet.read(name)]))).toEqual({
    'a2.txt': numbered(20),
    'b.txt': 'bee\n',
    'c.txt': 'sea\n',
    'd.txt': 'river\n',
    'e.txt': numbered(20, { 6: 'const six' }),
  })
  const next = api.reply('Noted.')
  await stet.send('And now?')
  expect((await next.request).told).toContain('Why salt water?')
})

test('a discarded draft comes back, and each card says what became of its edit', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': numbered(20) }, settings: { mode: 'draft' } })
  api.reply(...read('a.txt'))
  api.reply(edit('a.txt', 'v2 = 2', 'first'), edit('a.txt', 'first', 'second'), edit('a.txt', 'v18 = 18', 'apart'))
  api.reply(call('Write', { file_path: 'brief.txt', content: 'x\n' }), call('Delete', { file_path: 'brief.txt' }))
  const last = api.reply('All done.')
  await stet.send('Go')
  await last.request
  const cards = page.getByRole('article', { name: /a\.txt|brief\.txt/ })
  await expect(cards).toContainText(Array(5).fill('In the draft'))
  await expect(button(cards, 'Accept')).toHaveCount(0)

  const view = await openDraft(page)
  await test.step('no key in the text field applies', async () => {
    await press(page, 'r')
    await page.keyboard.type('Not yet')
    await press(page, 'ControlOrMeta+Enter', 'Escape', 'x')
    await expect(row(view, 'second')).toHaveAttribute('data-struck')
    await expect(view.getByRole('textbox', { name: 'What should change' })).toHaveValue('Not yet')
    expect(stet.read('a.txt')).toBe(numbered(20))
  })

  await test.step('it comes back with its choices, also after a reload', async () => {
    await button(view, 'Discard').click()
    await expect(cards).toContainText(Array(5).fill('Rejected'))
    await page.reload()
    await button(page, 'Bring back').last().click()
    await openDraft(page)
    await expect(row(view, 'second')).toHaveAttribute('data-struck')
    await press(page, 'Escape')
    await expect(page.getByLabel('Message', { exact: true })).toBeFocused()
  })

  await openDraft(page)
  await button(view, 'Apply').click()
  await expect(cards).toContainText(['Rejected', 'Rejected', 'Applied', 'Cancelled out', 'Cancelled out'])
  await expect(button(cards, 'Revert')).toHaveCount(1)
  expect(stet.read('a.txt')).toBe(numbered(20, { 18: 'const apart' }))

  await button(cards, 'Revert').click()
  await expect(cards.nth(2)).toContainText('Reverted')
  await clickOnRow(entriesOf(page).first(), /^Undo/)
  await page.getByRole('dialog').getByRole('button', { name: /^Undo/ }).click()
  await expect(cards.nth(2)).toContainText('Applied')
  expect(stet.read('a.txt')).toBe(numbered(20, { 18: 'const apart' }))
})

test('after a round of changes, only what changed since the last look can be shown', async ({ page, api, stet }) => {
  const files = { 'a.txt': numbered(40), 'b.txt': 'bee\n', 'c.txt': 'sea\n' }
  await stet.start({ files, settings: { mode: 'draft' } })
  api.reply(...read(...Object.keys(files)))
  api.reply(edit('a.txt', 'v3 = 3', 'early'), edit('b.txt', 'bee', 'wasp'), edit('c.txt', 'sea', 'ocean'))
  api.reply('First round.')
  await stet.send('Go')
  await page.getByText('First round.').waitFor()
  const view = await openDraft(page)
  api.reply(edit('a.txt', 'v35 = 35', 'late'), edit('b.txt', 'wasp', 'hornet'), write('d.txt', 'new\n'))
  api.reply('Second round.')
  await expect(button(view, 'Request changes')).toBeEnabled()
  await view.getByLabel('What should change').fill('More')
  await press(page, 'Enter')
  await page.getByText('Second round.').waitFor()
  await stet.restart()

  await openDraft(page)
  await expect(listedIn(view, 'a.txt')).toHaveAccessibleName(/changed since your last look/)
  await view.getByRole('checkbox', { name: 'Only changes since my last look' }).click()
  await expect(view.getByRole('navigation').getByRole('button')).toContainText(['a.txt', 'b.txt', 'd.txt'])
  await expect(listedIn(view, 'c.txt')).toBeHidden()
  await expect(fileOf(view, 'b.txt').locator('[data-line]')).toHaveText([/wasp/, /hornet/])
  await expect(row(view, 'late')).toBeVisible()
  await expect(row(view, 'early')).toHaveCount(0)
  await expectAccessible(page)

  await test.step('a key rejects no hunk that is out of sight', async () => {
    await view.getByRole('group', { name: 'All changes' }).focus()
    await press(page, 'x')
    await expect(row(view, 'early')).toBeVisible()
  })
  await button(fileOf(view, 'b.txt'), 'Show the whole change').click()
  await expect(row(view, 'bee')).toBeVisible()
  await button(view, 'Apply').click()
  await expect(view).toBeHidden()
  const whole = numbered(40, { 3: 'const early', 35: 'const late' })
  expect(['a.txt', 'b.txt', 'c.txt', 'd.txt'].map(stet.read)).toEqual([whole, 'hornet\n', 'ocean\n', 'new\n'])
})

test('a page of many files draws and asks for only those near the view', async ({ page, api, stet }) => {
  let asked = 0
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => /review\.(diff|diagnostics)/.test(String(payload)) && asked++),
  )
  await stet.start({ settings: { mode: 'draft' } })
  const create = (name: string | number) => call('Write', { file_path: `f${name}.txt`, content: `in ${name}\n` })
  api.reply(...Array.from({ length: 200 }, (_, index) => create(100 + index)))
  const more = api.reply(create('000'), create('001')).held()
  api.reply('All done.')
  await stet.send('Go')
  await more.request

  const view = await openDraft(page)
  await expect(row(view, 'in 100')).toBeInViewport()
  await press(page, 'End')
  await expect(row(view, 'in 299')).toBeInViewport()
  await view.getByRole('navigation').getByRole('button', { name: 'f285.txt' }).hover()
  await page.mouse.wheel(0, -200)
  await view.getByRole('navigation').getByRole('button', { name: 'f280.txt' }).click()
  await expect(row(view, 'in 280')).toBeInViewport()
  expect(await view.locator('[data-line]').count()).toBeLessThan(40)
  expect(asked).toBeGreaterThan(0)
  expect(asked).toBeLessThan(200)

  const top = async () => (await fileOf(view, 'f280.txt').boundingBox())!.y
  const before = await top()
  more.release()
  await expect(view).toContainText('0 of 202 files reviewed')
  await expect.poll(top).toBeCloseTo(before, -1)
})

function commitOneFile(stet: Stet) {
  stet.write({ 'a.txt': 'one\n' })
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: stet.root })
  git('init', '--quiet')
  git('add', '.')
  git('commit', '--quiet', '-m', 'Start')
}

test('a change set is one card, whose files are decided one by one', async ({ page, api, stet }) => {
  commitOneFile(stet)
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
  const view = pageOf(page, 'Change 4 files')
  await expect(row(view, 'in e.txt')).toHaveAttribute('data-struck')
  await button(view, 'Accept').click()
  await expect(card).toBeFocused()
  await expect(card).toContainText(/3 of 4 files.*Partly applied/)
  await expect(fileOf(card, 'e.txt')).toContainText('Rejected')
  await expect(fileOf(card, 'b.txt')).not.toContainText('Rejected')
  expect((await last.request).told).toContain('e.txt')
  expect(paths.filter((path) => existsSync(join(stet.root, path)))).toEqual(paths.slice(0, 3))
})

test('a change of mode is rejected apart from the lines', async ({ page, api, stet }) => {
  test.skip(process.platform === 'win32', 'Windows has no such modes.')
  commitOneFile(stet)
  await stet.start({ settings: { permissions: { allow: ['Bash'] } } })
  const { mode } = statSync(join(stet.root, 'a.txt'))
  api.reply(call('Agent', { description: 'Make it run', prompt: 'Make it run', isolation: 'worktree' }))
  api.reply(call('Bash', { command: 'echo two >> a.txt && chmod 755 a.txt' }))
  api.reply('It runs.')
  const last = api.reply('Done.')
  await stet.send('Go')

  const card = cardOf(page, 'Edit a.txt')
  await expect(card).toContainText('to 755')
  await button(card, 'Reject mode').click()
  await expect(card).toContainText('The mode stays as it is.')
  await button(card, 'Accept').click()
  await last.request
  expect([stet.read('a.txt'), statSync(join(stet.root, 'a.txt')).mode]).toEqual(['one\ntwo\n', mode])
})
