import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { call, expect, test } from './fixtures'
import {
  button,
  cardOf,
  edit,
  goToCard,
  hunkOf,
  numbered,
  openDraft,
  press,
  queueRewrite,
  read,
  row,
} from './support/cards'
import { lastNotice } from './support/steps'

/** Sections that differ only in their names, which are too far away to be part of a hunk. */
function sections(...timeouts: number[]) {
  const filler = 'a = 1\nb = 2\nc = 3\nd = 4\n'
  const names = ['dev', 'staging', 'prod', 'test']
  return timeouts.map((timeout, index) => `[${names[index]}]\n${filler}timeout = ${timeout}\n${filler}`).join('')
}

/** Puts a number in place of the last two digits of the cursor's line. */
async function reword(page: Page, number: string) {
  await press(page, 'e')
  await expect(page.getByRole('textbox', { name: 'app.ini' })).toBeFocused()
  await press(page, 'End', 'Backspace', 'Backspace')
  await page.keyboard.type(number)
  await press(page, 'ControlOrMeta+Enter')
}

test('look-alike hunks keep their own marks, in every tab', async ({ page, context, api, stet }) => {
  await stet.start({ files: { 'app.ini': sections(30, 30, 30, 30) } })
  const last = queueRewrite(api, 'app.ini', sections(60, 60, 60, 60))
  await stet.send('Go')
  const card = cardOf(page, 'Edit app.ini')
  await goToCard(page, card)
  await press(page, 'j', 'j', 'x', 'k')

  await test.step('a reworded hunk says so, and can go back', async () => {
    await reword(page, '15')
    await expect(hunkOf(card, 1)).toContainText('Reworded')
    await button(card, 'Back to proposed').click()
    await expect(row(card, 'timeout = 15')).toHaveCount(0)
    await reword(page, '45')
    await expect(row(card, 'timeout = 45')).toBeVisible()
    await expect(hunkOf(card, 2)).toContainText('Will not be written')
  })

  const other = await context.newPage()
  await other.goto(stet.server().url)
  const otherCard = cardOf(other, 'Edit app.ini')
  await expect(otherCard).toContainText('3 of 4 hunks · 1 reworded')
  await goToCard(other, otherCard)
  await press(other, 'j', 'j', 'j', 'j', 'x')
  await otherCard.getByRole('textbox', { name: 'Reason' }).fill('From the other tab')
  await expect(card).toContainText('2 of 4 hunks')
  await expect(card.getByRole('textbox', { name: 'Reason' })).toHaveValue('From the other tab')

  await button(card, 'Accept').click()
  await last.request
  expect(stet.read('app.ini')).toBe(sections(45, 30, 60, 30))
  await expect(otherCard).toContainText('Partly applied')
})

test('a rejection stays on its hunk when the agent stages one more like it', async ({ page, api, stet }) => {
  await stet.start({ files: { 'app.ini': sections(30, 30, 30) }, settings: { mode: 'draft' } })
  const write = (...timeouts: number[]) => call('Write', { file_path: 'app.ini', content: sections(...timeouts) })
  api.reply(...read('app.ini'))
  api.reply(write(30, 60, 60))
  const more = api.reply(write(60, 60, 60)).held()
  api.reply('All done.')
  await stet.send('Go')
  await more.request

  const view = await openDraft(page)
  await button(hunkOf(view, 1), 'Reject hunk').click()
  await expect(view).toContainText('1 of 2 hunks')
  more.release()
  await expect(view).toContainText('2 of 3 hunks')
  await expect(hunkOf(view, 2)).toContainText('Will not be written')
  await button(view, 'Apply').click()
  await expect(view).toBeHidden()
  expect(stet.read('app.ini')).toBe(sections(60, 30, 60))
})

test('a comment follows its own line, and a rejected card can be brought back', async ({ page, api, stet }) => {
  const source = 'def a():\n    x = 1\n    return None\n\ndef b():\n    y = 1\n    return None\n'
  const added = 'def c():\n    z = 1\n    return None\n\n'
  await stet.start({ files: { 'a.txt': source } })
  api.reply(...read('a.txt'))
  api.reply(edit('a.txt', 'y = 1', 'y = 2'))
  const rejected = api.reply('I see.')
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')

  await goToCard(page, card)
  await press(page, 'j', 'c')
  await expect(card.getByRole('textbox', { name: 'Comment on old line 6' })).toBeFocused()
  await press(page, 'Escape', 'ArrowDown', 'ArrowDown', 'c')
  await card.getByRole('textbox', { name: 'Comment on line 7' }).fill('Return y')
  await press(page, 'Enter')
  await expect(card).toContainText('1 comment')
  stet.write({ 'a.txt': added + source })
  await expect(button(card, 'Delete the comment on line 11')).toBeVisible()

  await expect(button(card, 'Accept')).toBeEnabled()
  await press(page, 'r')
  await page.keyboard.type('Not')
  await press(page, 'ControlOrMeta+Enter', 'ControlOrMeta+Shift+Enter')
  await page.keyboard.type(' this')
  await press(page, 'Enter')
  const { told } = await rejected.request
  expect(told).toContain('Not this')
  expect(told).toMatch(/\b11\b[^]*Return y/)
  expect(stet.read('a.txt')).toBe(added + source)

  await page.reload()
  await button(card, 'Bring back').click()
  await expect(button(card, 'Delete the comment on line 11')).toBeVisible()

  await test.step('going back to the message leaves nothing waiting', async () => {
    await expect(page.getByText('1 edit waits for you')).toBeVisible()
    await page.getByRole('article', { name: 'You' }).hover()
    await button(page, 'Go back to here').click()
    await button(page.getByRole('dialog'), 'Go back').click()
    await expect(page.getByLabel('Message', { exact: true })).toHaveValue('Go')
    await expect(page.getByText('1 edit waits for you')).toBeHidden()
  })
})

test('a long card stays at its line when the layout or the file changes', async ({ page, api, stet }) => {
  const changes = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [index * 10 + 5, `hunk ${index + 1}.`]))
  await stet.start({ files: { 'a.txt': numbered(600) } })
  queueRewrite(api, 'a.txt', numbered(600, changes))
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await goToCard(page, card)
  await press(page, ...Array(40).fill('j'))
  const line = row(card, 'hunk 40.')
  await expect(line).toBeInViewport()

  for (const layout of ['split', 'single']) {
    await press(page, 's')
    await expect(card.locator(`[data-diff-type="${layout}"]`)).toBeVisible()
    await expect(line).toBeInViewport()
  }
  stet.write({ 'a.txt': `${numbered(600)}footer\n` })
  await expect(card).toContainText('merged onto the new text')
  await expect(button(card, 'Accept')).toBeEnabled()
  await expect(card).toBeFocused()
  await expect(lastNotice(page)).toContainText('a.txt')
  await expect(line).toBeInViewport()

  await test.step('after a leap, the lines around the view are drawn again', async () => {
    const view = card.getByRole('group', { name: 'Changes to a.txt' })
    await view.hover()
    await page.mouse.wheel(0, -3000)
    await expect(line).toHaveCount(0)
    const drawnAbove = async () => (await view.boundingBox())!.y - (await view.locator('pre').boundingBox())!.y
    await expect.poll(drawnAbove).toBeGreaterThan(150)
  })
})

test('what version 0.1 kept for a card is handed over, and its rejections are asked for again', async ({
  page,
  api,
  stet,
}) => {
  let id = ''
  page.on('websocket', (socket) =>
    socket.on(
      'framereceived',
      ({ payload }) => (id ||= /"proposal":\{[^{]*?"id":"([^"]+)"/.exec(String(payload))?.[1] ?? ''),
    ),
  )
  await stet.start({ files: { 'a.txt': numbered(30) } })
  const proposed = numbered(30, { 2: 'two', 20: 'twenty' })
  api.reply(...read('a.txt'))
  api.reply(call('Write', { file_path: 'a.txt', content: proposed }))
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await expect(row(card, 'twenty')).toBeVisible()

  await page.goto('about:blank')
  await stet.server().stop('SIGKILL')
  const comment = { path: 'a.txt', side: 'new', line: 2 }
  const earlier = {
    rejectedHunks: ['0123abcd'],
    rejectedFiles: [],
    reviewed: [],
    reason: 'Too wordy.',
    comments: [
      { ...comment, id: 'here', quote: 'two', text: 'Use a digit' },
      { ...comment, id: 'moved', quote: 'twenty', text: 'Leave this' },
    ],
    editing: { path: 'a.txt', base: proposed, text: proposed.replace('two', 'deux') },
  }
  const preferences = { format: 1, value: { [`review.draft.${id}`]: earlier } }
  writeFileSync(join(stet.home, 'preferences.json'), JSON.stringify(preferences))
  await stet.restart()

  await expect(row(card, 'deux')).toBeVisible()
  await page.reload()
  await expect(card.getByRole('textbox', { name: 'Reason' })).toHaveValue('Too wordy. a.txt, at "twenty": Leave this')
  await button(card, 'Save').click()
  await expect(card.getByText('Use a digit')).toHaveCount(1)
  await expect(card.getByRole('alert')).toContainText('Reject it again before you accept.')
  await expect(button(card, 'Accept')).toBeDisabled()
  await button(hunkOf(card, 2), 'Reject hunk').click()
  await button(card, 'I have chosen').click()
  await button(card, 'Accept').click()
  await expect(card).toContainText('Partly applied')
  expect(stet.read('a.txt')).toBe(numbered(30, { 2: 'deux' }))
})
