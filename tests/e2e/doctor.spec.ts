import { expect, expectAccessible, test } from './fixtures'
import { button } from './support/cards'

test('the window says what works, and copies it with the log and no key', async ({ page, context, api, stet }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const env = { STET_SANDBOX: 'none', ELECTRON_OVERRIDE_DIST_PATH: import.meta.dirname, DISPLAY: undefined }
  await stet.start({ openProject: false, settings: { shell: 'no-such-shell' }, env })
  await button(page, 'Check this machine').click()
  const finding = (name: string) =>
    page
      .getByRole('dialog')
      .getByRole('listitem')
      .filter({ has: page.getByText(name, { exact: true }) })
  await expect(finding('Anthropic').getByRole('img')).toHaveAccessibleName('Works')
  await expect(finding('Terminal').getByRole('img')).toHaveAccessibleName('Broken')
  await expect(finding('Sandbox')).toContainText('Start Stet without STET_SANDBOX.')
  await expectAccessible(page)

  await button(page, 'Copy diagnostics').click()
  await expect(page.getByText('The diagnostics are on the clipboard.')).toBeVisible()
  const copied = await page.evaluate(() => navigator.clipboard.readText())
  expect(copied).toMatch(/✗ Terminal[^]*✓ Anthropic[^]*Started the web host/)
  expect(copied).not.toContain(api.key)
})
