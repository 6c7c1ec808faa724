import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { timelineOf } from '../e2e/support/timeline'
import { scratch } from '../support/fixtures'
import { call } from '../support/scripted-api'
import { openMeasuredApp } from './window/measured-app'
import { scroll } from './window/scroll'

const LINES = 20_000
const code = (lines: number) =>
  Array.from({ length: lines }, (_, index) => `int value${index + 1} = old("text", ${index + 1});\n`).join('')

const CASES = [
  { name: 'every line of 20,000', lines: LINES, from: 'old(', to: 'renewed(' },
  { name: '2,000 hunks', lines: LINES, from: '0);', to: '0, more);' },
  { name: '1,500 lines in colour', lines: 1500, from: 'old(', to: 'renewed(' },
]

test('the longest task while a large diff is reviewed', async () => {
  const place = scratch(Object.fromEntries(CASES.map(({ lines }, index) => [`${index}.c`, code(lines)])))
  const { page, api, measure } = await openMeasuredApp(place)

  for (const [index, { name, lines, from, to }] of CASES.entries()) {
    const file_path = `${index}.c`
    const card = page.getByRole('article', { name: `Edit ${file_path}` })
    const drawn = (line: number) => card.locator(`[data-line="${line}"][data-line-type="change-addition"]`).waitFor()
    api.reply(call('Read', { file_path, limit: 5 }))
    api.reply(call('Edit', { file_path, old_string: from, new_string: to, replace_all: true }))
    const last = api.reply('Done.')

    await measure(`${name}: arrive`, async () => {
      await page.getByLabel('Message', { exact: true }).fill('Go')
      await page.keyboard.press('Enter')
      await card
        .locator(lines < LINES ? '[style*="#095f5e" i]' : '[data-line]')
        .first()
        .waitFor()
    })
    const changes = card.getByRole('group', { name: `Changes to ${file_path}` })
    await measure(`${name}: scroll 2,000 pixels a frame`, () => scroll(page, changes, 2000, 100))
    await measure(`${name}: scroll`, async () => {
      await changes.evaluate(async (view) => {
        for (let step = 1; step <= 40; step++) {
          view.scrollTo(0, (view.scrollHeight * step) / 40)
          await new Promise(requestAnimationFrame)
        }
      })
      await drawn(lines)
    })
    await measure(`${name}: keys`, async () => {
      await card.focus()
      for (const key of 'jjxxjkss') await page.keyboard.press(key)
    })
    await measure(`${name}: accept`, async () => {
      await page.keyboard.press('ControlOrMeta+Enter')
      await last.request
      await card.getByText('Applied').waitFor()
    })
    expect(readFileSync(join(place.root, file_path), 'utf8') === code(lines).replaceAll(from, to)).toBe(true)
    await measure(`${name}: preview its undo`, async () => {
      await timelineOf(page).getByRole('grid').press('Home')
      await page.keyboard.press('u')
      await page.getByRole('dialog').locator('[data-line]').first().waitFor()
    })
    await page.keyboard.press('Escape')
  }
})
