// The longest task in the window and the longest stall of the core's main thread, on a draft of 5,000 files.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect as expectOnPage } from '@playwright/test'
import { expect, test } from 'vitest'
import { sendPrompt } from '../e2e/fixtures'
import { button, pageOf, press, row } from '../e2e/support/cards'
import { expectBaseline } from '../e2e/support/timeline'
import { scratch } from '../support/fixtures'
import { writeFiles } from '../support/scratch'
import { bash } from '../support/tool-calls'
import { openMeasuredApp } from './window/measured-app'
import { scroll } from './window/scroll'

const eventually = expectOnPage.configure({ timeout: 180_000 })
const pathOf = (number: number) => `pkg${Math.floor(number / 100)}/f${number}.c`
const textOf = (number: number) => Array.from({ length: 20 }, (_, line) => `int v${number}_${line} = 1;\n`).join('')

test.skipIf(process.platform !== 'linux')('a draft in which a command changed 5,000 files', async () => {
  const place = scratch()
  const numbers = Array.from({ length: 5000 }, (_, index) => 1000 + index)
  writeFiles(place.root, Object.fromEntries(numbers.map((number) => [pathOf(number), textOf(number)])))
  const { page, api, measure } = await openMeasuredApp(place, { mode: 'draft' })
  const view = pageOf(page)
  await expectBaseline(page)

  await measure('draft: copy, and change 5,000 files', async () => {
    api.reply(bash(`sed -i 's/_9 = 1/_9 = 2/' */*.c`))
    api.reply('All changed.')
    await sendPrompt(page, 'Go')
    await page.getByText('All changed.').waitFor()
    await eventually(page.getByRole('group', { name: 'Draft', exact: true })).toContainText('5,000 files')
  })
  await measure('draft: open', async () => {
    await button(page, 'Review draft').click()
    await row(view, 'v1000_9 = 2').waitFor()
  })
  await measure('draft: tick ten, reject one', async () => {
    await press(page, ...Array<string>(10).fill('v'), 'x')
    // Each poll of an assertion that fails takes a snapshot of the page, which would be the window's longest task.
    await view.getByText('4,999 of 5,000 files').waitFor()
  })
  await measure('draft: scroll', () => scroll(page, view.getByRole('group', { name: 'All changes' }), 2000, 50))
  await measure('draft: check', async () => {
    await view.getByLabel('Command to check').fill('true')
    await press(page, 'Enter')
    await view.getByText('passed on exactly this').first().waitFor()
  })
  expect(await view.locator('[data-line]').count()).toBeLessThan(200)
  await measure('draft: apply', async () => {
    await button(view, 'Apply').click()
    await view.waitFor({ state: 'hidden' })
  })
  expect(readFileSync(join(place.root, pathOf(1010)), 'utf8')).toBe(textOf(1010))
  expect(readFileSync(join(place.root, pathOf(5999)), 'utf8')).toContain('v5999_9 = 2')
})
