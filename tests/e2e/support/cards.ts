import type { Locator, Page } from '@playwright/test'
import type { ScriptedApi } from '../../support/scripted-api'
import { read as readOne } from '../../support/tool-calls'
import { call, expect } from '../fixtures'

export const cardOf = (page: Page, name: string) => page.getByRole('article', { name, exact: true }).last()
/** The review that has taken the place of the conversation. */
export const pageOf = (page: Page, name = 'Review the draft') => page.getByRole('region', { name, exact: true })
export const fileOf = (scope: Locator, path: string) => scope.getByRole('group', { name: path, exact: true })
export const hunkOf = (scope: Locator, number: number) =>
  scope.getByRole('group', { name: new RegExp(`^Hunk ${number} of`) })
export const button = (scope: Locator | Page, name: string) => scope.getByRole('button', { name, exact: true })

/** A drawn line of a diff. */
export const row = (scope: Locator, text: string) => scope.locator('[data-line]', { hasText: text })

export { edit } from '../../support/tool-calls'
export const read = (...paths: string[]) => paths.map(readOne)

/** `const v1 = 1`, and so on. `changes` replaces the lines with those numbers. */
export function numbered(count: number, changes: Record<number, string> = {}) {
  return Array.from(
    { length: count },
    (_, index) => `${changes[index + 1] ?? `const v${index + 1} = ${index + 1}`}\n`,
  ).join('')
}

/** Queues a read of the file and then a write of it. Gives the reply whose request holds what the agent was told. */
export function queueRewrite(api: ScriptedApi, file_path: string, content: string) {
  api.reply(...read(file_path))
  api.reply(call('Write', { file_path, content }))
  return api.reply('Done.')
}

export async function goToCard(page: Page, card: Locator) {
  await expect(button(card, 'Accept')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+e')
  await expect(card).toBeFocused()
}

export async function openDraft(page: Page) {
  await button(page, 'Review draft').click()
  await expect(page.getByRole('group', { name: 'All changes' })).toBeFocused()
  return pageOf(page)
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key)
}

export const commandOf = (page: Page, text: string) =>
  page.getByRole('group', { name: 'Command', exact: true }).filter({ hasText: text }).last()
export const draftBarOf = (page: Page) => page.getByRole('group', { name: 'Draft', exact: true })
export const listedIn = (view: Locator, path: string) =>
  view.getByRole('navigation').getByRole('button', { name: path })
