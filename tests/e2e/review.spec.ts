import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, expectAccessible, test } from './fixtures'
import { button, cardOf, edit, goToCard, numbered, press, queueRewrite, read, row } from './support/cards'

const CHANGES = { 5: 'const v5 = "five" // first', 40: 'const v40 = forty(40)', 75: 'const v75 = 7500' }

test('a card shows the change, and writes the hunks that were kept', async ({ page, api, stet }) => {
  const opened = join(stet.home, 'opened')
  const record = 'require("fs").writeFileSync(process.argv[1], process.argv[2])'
  await stet.start({
    files: { 'src/values.c': numbered(90) },
    settings: { editorCommand: [process.execPath, '-e', record, opened, '{file}:{line}'] },
  })
  const last = queueRewrite(api, 'src/values.c', numbered(90, CHANGES))
  await stet.send('Change three values')
  const card = cardOf(page, 'Edit src/values.c')

  await test.step('colours, changed words and true line numbers', async () => {
    await expect(row(card, 'forty(40)')).toHaveAttribute('data-line', '40')
    await expect(row(card, 'v75 = 7500').locator('[data-diff-span]')).toHaveText('7500')
    await expect(row(card, '"five"').getByText('"five"')).toHaveCSS('color', 'rgb(9, 95, 94)')
  })

  await test.step('a copy leaves out the gutter and the signs', async () => {
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await row(card, 'const v3 = 3').click({ position: { x: 2, y: 8 } })
    await row(card, 'const v5 = 5').click({ modifiers: ['Shift'] })
    await page.keyboard.press('ControlOrMeta+c')
    const copied = await page.evaluate(() => navigator.clipboard.readText())
    expect(copied).toBe('const v3 = 3\nconst v4 = 4\nconst v5 = 5')
  })

  await test.step('context expands', async () => {
    await expect(row(card, 'const v9 = 9')).toHaveCount(0)
    await button(card, 'Show more lines below').first().click()
    await expect(row(card, 'const v9 = 9')).toBeVisible()
  })

  await test.step('the editor opens at the first change', async () => {
    await button(card, 'Open in editor').click()
    await expect
      .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'))
      .toBe(`${join(stet.root, 'src/values.c')}:5`)
  })

  await test.step('choices and the split view survive a reload', async () => {
    await row(card, '"five"').hover()
    await button(card, 'Comment on this line').click()
    await card.getByRole('textbox', { name: 'Comment on line 5' }).fill('Why a string?')
    await page.keyboard.press('Enter')
    await card.getByRole('group', { name: 'Hunk 2 of 3' }).getByRole('button', { name: 'Reject hunk' }).click()
    await expect(row(card, 'forty(40)')).toHaveAttribute('data-struck')
    await expectAccessible(page)
    await button(card, 'Split view').click()
    await page.reload()
    await expect(card.locator('[data-diff-type="split"]')).toBeVisible()
    await expect(card).toContainText('2 of 3 hunks · 1 comment')
  })

  await test.step('the card fits a small window, where the second half of a double click does nothing', async () => {
    await page.setViewportSize({ width: 760, height: 520 })
    for (const name of ['Open in editor', 'Accept']) await expect(button(card, name)).toBeInViewport({ ratio: 1 })
    await button(card, 'Reject').hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
  })

  expect(stet.read('src/values.c')).toBe(numbered(90))
  await test.step('Accept keeps its click when it slides from under the pointer', async () => {
    await button(card, 'Accept').hover()
    await page.mouse.down()
    await page.getByRole('region', { name: 'Transcript' }).evaluate((scroller) => scroller.scrollBy(0, -40))
    await page.mouse.up()
  })
  const { told } = await last.request
  expect(stet.read('src/values.c')).toBe(numbered(90, { 5: CHANGES[5], 75: CHANGES[75] }))
  expect(told).toContain('Why a string?')
  expect(told).toContain('forty(40)')

  await button(card, 'Revert').click()
  await expect(card).toContainText('Reverted')
  expect(stet.read('src/values.c')).toBe(numbered(90))
})

test('a whole review is done from the keyboard, and a card takes no keystroke', async ({ page, api, stet }) => {
  await stet.start({ files: { 'a.txt': numbered(30), 'b.txt': 'one\n' } })
  api.reply(...read('a.txt', 'b.txt'))
  const proposing = api
    .reply(call('Write', { file_path: 'a.txt', content: numbered(30, { 2: 'two', 20: 'twenty' }) }))
    .held()
  const afterFirst = api.reply(edit('b.txt', 'one', 'uno'))
  const afterSecond = api.reply(edit('b.txt', 'one', 'eins'))
  api.reply(call('Write', { file_path: 'c.txt', content: 'new\n' }))
  const last = api.reply('Done.')
  await stet.send('Go')

  const message = page.getByLabel('Message', { exact: true })
  const card = cardOf(page, 'Edit a.txt')
  await proposing.request
  await page.keyboard.type('just ')
  proposing.release()
  await expect(row(card, 'twenty')).toBeVisible()
  await page.keyboard.type('xerces')
  await expect(message).toHaveValue('just xerces')

  await goToCard(page, card)
  await press(page, 'j', 'ArrowDown', 'c')
  await card.getByRole('textbox', { name: 'Comment on line 2' }).waitFor()
  await page.keyboard.type('Spell it out')
  await press(page, 'Enter', 'e')
  await expect(card.getByRole('textbox', { name: 'a.txt' })).toBeFocused()
  await page.keyboard.type('forty-')
  await press(page, 'ControlOrMeta+Enter')
  await expect(row(card, 'forty-two')).toHaveAttribute('data-line-type', 'change-addition')
  await press(page, 'j', 'x', 'ControlOrMeta+Enter')
  const { told } = await afterFirst.request
  expect(stet.read('a.txt')).toBe(numbered(30, { 2: 'forty-two' }))
  for (const words of ['Spell it out', 'forty-two', 'twenty']) expect(told).toContain(words)

  const second = cardOf(page, 'Edit b.txt')
  await goToCard(page, second)
  await press(page, 'r')
  await page.keyboard.type('Use German')
  await second.getByRole('textbox', { name: 'Reason' }).dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await page.keyboard.type(', please')
  await press(page, 'Enter')
  expect((await afterSecond.request).told).toContain('Use German, please')
  expect(stet.read('b.txt')).toBe('one\n')

  await expect(row(second, 'eins')).toBeVisible()
  await goToCard(page, second)
  await press(page, 'ControlOrMeta+Shift+Enter')
  await last.request
  expect([stet.read('b.txt'), stet.read('c.txt')]).toEqual(['eins\n', 'new\n'])

  await press(page, 'Escape')
  await expect(message).toBeFocused()
  await press(page, 'ControlOrMeta+/')
  await expect(page.getByRole('dialog')).toContainText('Comment on the line')
})
