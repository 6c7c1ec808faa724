import { expect, type Locator, type Page } from '@playwright/test'

export const timelineOf = (page: Page) => page.getByRole('region', { name: 'Timeline' })

/** The entries that are drawn, newest first, without the headings between them. */
export const entriesOf = (page: Page) => timelineOf(page).locator('[role=row][aria-selected]')

/** A change that is made before the first copy of the files is saved cannot be taken back. */
export const expectBaseline = (page: Page) =>
  timelineOf(page)
    .getByText(/History uses .+ of /)
    .waitFor()

export const fileRow = (dialog: Locator, path: string) => dialog.getByRole('row').filter({ hasText: path })

/** Clicks one of the buttons that a row shows under the pointer. A row that comes late can move it away from there. */
export async function clickOnRow(row: Locator, name: string | RegExp) {
  const button = row.getByRole('button', { name })
  await expect(async () => {
    await row.hover()
    await button.click({ trial: true, timeout: 2000 })
  }).toPass({ timeout: 20_000 })
  await button.click()
}
