// What a person does in more than one spec.
import type { Page } from '@playwright/test'
import { expect } from '../fixtures'
import { button } from './cards'
import { clickOnRow, entriesOf } from './timeline'

export const transcriptOf = (page: Page) => page.getByRole('region', { name: 'Transcript' })
export const lastNotice = (page: Page) => page.getByRole('group', { name: 'Notice' }).last()

export async function rejectWaitingCard(page: Page, reason: string) {
  await page.getByRole('textbox', { name: 'Reason', exact: true }).fill(reason)
  await button(page, 'Reject').click()
}

/** Rewinds to before the oldest entry, once the preview has named the files. */
export async function rewindToStart(page: Page, files: string[]) {
  await clickOnRow(entriesOf(page).last(), /^Rewind to before/)
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('row')).toContainText(files)
  await dialog.getByRole('button', { name: /^Rewind \d+ files?$/ }).click()
  await expect(dialog).toBeHidden()
}

export async function leaveProject(page: Page, item: 'Leave the demo' | 'Close the project') {
  await page.getByRole('button', { name: /^Project / }).click()
  await page.getByRole('menuitem', { name: item }).click()
}
