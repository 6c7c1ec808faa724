// The longest task in the window and the longest stall of the core's main thread, for the timeline and the terminal.
// With STET_BENCH_PROFILES set to a folder, each step also leaves a CPU profile of both there.
import { expect as expectOnPage } from '@playwright/test'
import { expect, test } from 'vitest'
import { runInTerminal } from '../e2e/fixtures'
import { seedTimeline } from '../e2e/support/seed-timeline'
import { entriesOf, expectBaseline, timelineOf } from '../e2e/support/timeline'
import { scratch } from '../support/fixtures'
import { openMeasuredApp } from './window/measured-app'
import { scroll } from './window/scroll'

const eventually = expectOnPage.configure({ timeout: 180_000 })

test('a timeline of 10,000 entries, one of them of 5,000 files', async () => {
  const place = scratch()
  await seedTimeline(place, { entries: 10_000, filesInLast: 5000 })
  const { page, measure } = await openMeasuredApp(place)
  const [list, entries, dialog] = [timelineOf(page).getByRole('grid'), entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)

  await measure('timeline: open', async () => {
    await page.reload()
    await eventually(entries.first()).toContainText('4,999 more')
  })
  await measure('timeline: open 5,000 files', async () => {
    await entries.first().click()
    await eventually(dialog).toContainText('5,000 files')
    await scroll(page, dialog.getByRole('grid'), 2000, 50)
  })
  await measure('timeline: rewind 5,000 files', async () => {
    await dialog.getByRole('button', { name: 'Rewind to before this…' }).click()
    await page.getByRole('button', { name: 'Rewind 5,000 files' }).click()
    await page.getByText('Restored 5,000 files.').waitFor()
  })
  await measure('timeline: scroll to the end', async () => {
    while (!(await entries.last().textContent())?.includes('Edit number 1.')) await scroll(page, list, 3000, 10)
  })
  await measure('timeline: filter', async () => {
    await timelineOf(page).getByLabel('Filter by file').pressSequentially('file-7.txt')
    await eventually(entries.first()).toContainText('file-7.txt')
  })
  expect(await entries.count()).toBeLessThan(60)
})

test.skipIf(process.platform === 'win32')('a terminal that prints 100 MB', async () => {
  const { page, measure } = await openMeasuredApp(scratch())
  await expectBaseline(page)
  await measure('terminal: flood', async () => {
    await runInTerminal(page, `yes ${'flood '.repeat(13)}| head -c 100000000; echo; echo ended-$((6 * 7))`)
    await page.locator('.xterm').getByText('ended-42').first().waitFor({ timeout: 600_000 })
  })
  expect(await page.locator('.xterm').textContent()).toContain('flood flood')
})
