import { randomBytes } from 'node:crypto'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, runInTerminal, test } from './fixtures'
import { seedTimeline } from './support/seed-timeline'
import { clickOnRow, entriesOf, expectBaseline, fileRow, timelineOf } from './support/timeline'

test('a long timeline draws only what is in sight, and a new entry does not move it', async ({ page, stet }) => {
  await seedTimeline(stet, { entries: 1200, filesInLast: 500 })
  await stet.start()
  const [list, entries, dialog] = [timelineOf(page).getByRole('grid'), entriesOf(page), page.getByRole('dialog')]
  await expectBaseline(page)

  await entries.filter({ hasText: 'and 499 more' }).click()
  await dialog.getByRole('grid').press('End')
  await expect(fileRow(dialog, 'generated/0499.txt')).toBeInViewport()
  expect(await dialog.getByRole('row').count()).toBeLessThan(60)
  await page.keyboard.press('Escape')

  const first = entries.filter({ hasText: 'Edit number 1.' })
  await expect(async () => {
    await list.press('End')
    await expect(first).toBeInViewport({ timeout: 250 })
  }).toPass()
  expect(await entries.count()).toBeLessThan(60)

  await list.press('PageUp')
  await list.press('PageUp')
  const inSight = timelineOf(page).getByRole('row', { selected: true })
  await expect(inSight).toBeInViewport()
  await expect(inSight).toContainText('+1−1')
  const [place, rows] = [await inSight.boundingBox(), await list.getAttribute('aria-rowcount')]
  stet.write({ 'new.txt': 'new\n' })
  await expect(list).not.toHaveAttribute('aria-rowcount', rows!)
  await expect.poll(() => inSight.boundingBox()).toEqual(place)
  await list.press('Home')
  await expect(inSight).toContainText('new.txt')
  await expect(inSight).toBeInViewport()
})

test('marks unclear causes and pruned entries, and reports the baseline and a damaged database', async ({
  page,
  api,
  stet,
}) => {
  await stet.start({ settings: { shell: 'bash', historyLimitMb: 1, permissions: { allow: ['Bash'] } } })
  const [timeline, entries, dialog] = [timelineOf(page), entriesOf(page), page.getByRole('dialog')]
  await expect(timeline).toContainText('of 1 MB')

  await runInTerminal(page, 'echo started-$((6 * 7)); read')
  await expect(page.getByText('started-42')).toBeVisible()
  api.reply(call('Bash', { command: 'echo who > who.txt' }))
  await stet.send('Write while the terminal is busy')
  await expect(entries).toHaveText([/Cause unclear/])
  await runInTerminal(page, '')
  await clickOnRow(entries.first(), /^Undo/)
  await expect(fileRow(dialog, 'who.txt')).toContainText('Cause unclear')
  await page.keyboard.press('Escape')

  for (const count of [2, 3, 4]) {
    stet.write({ 'noise.bin': randomBytes(400_000) })
    await expect(entries).toHaveCount(count)
  }
  await expect(entries.nth(2)).toContainText('Pruned')
  await entries.nth(1).click()
  await expect(dialog).toContainText('dropped to keep history within its size limit')
  await dialog.getByRole('button', { name: 'Rewind to before this…' }).click()
  await expect(fileRow(dialog, 'noise.bin').last()).toContainText('Cannot come back')

  // A small project's baseline is over before a page can load, so the core's answer is made to show one in progress.
  await page.routeWebSocket(/socket/, (socket) => {
    const unfinished = '"baseline":{"done":1500,"total":6000}'
    socket.connectToServer().onMessage((text) => socket.send(String(text).replace('"baseline":"ready"', unfinished)))
  })
  await stet.server().stop()
  const [folder] = readdirSync(join(stet.home, 'projects'))
  writeFileSync(join(stet.home, 'projects', folder, 'stet.db'), 'not a database'.repeat(1000))
  await stet.restart()
  await expect(timeline).toContainText(/damaged/)
  await expect(timeline).toContainText('1,500 of 6,000 files')
  await expect(timeline.getByRole('progressbar')).toHaveAttribute('value', '1500')
})
