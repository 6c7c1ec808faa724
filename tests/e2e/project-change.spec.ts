import { openCoreSocket } from '../support/core-socket'
import { expect, test } from './fixtures'
import { clickOnRow, entriesOf, expectBaseline } from './support/timeline'

test('what was offered for one project does not act on the next', async ({ page, stet }) => {
  await stet.start({ files: { 'a.txt': 'one\n', 'other/b.txt': '' } })
  await expectBaseline(page)
  stet.write({ 'a.txt': 'two\n' })
  await clickOnRow(entriesOf(page).first(), /^Rewind to before/)
  await page.getByRole('dialog').getByRole('button', { name: 'Rewind 1 file' }).click()
  const toast = page.getByRole('status').filter({ hasText: 'Restored 1 file.' })
  await expect(toast).toBeVisible()

  const { host, origin, search } = new URL(page.url())
  const otherWindow = await openCoreSocket(`ws://${host}/socket${search}`, origin)
  await otherWindow.call('app.openProject', { path: `${stet.root}/other` })
  expect(await otherWindow.call('conversation.create', {}, stet.root)).toEqual({
    ok: false,
    message: 'That project was closed meanwhile, so nothing was done.',
  })
  await expect(page).toHaveTitle(/other/)
  expect(await toast.count()).toBe(0)
  await expect(page.getByRole('alert')).toHaveCount(0)
})
