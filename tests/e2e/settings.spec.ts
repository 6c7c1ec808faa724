import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFiles } from '../support/scratch'
import { call, expect, expectAccessible, test } from './fixtures'
import { button } from './support/cards'
import { transcriptOf } from './support/steps'
import { entriesOf } from './support/timeline'

test('settings are edited in place, a project waits for trust, and an invalid file is named', async ({
  page,
  api,
  stet,
}) => {
  const project = '{ "permissions": { "allow": ["Bash(echo *)"] } }'
  await stet.start({
    files: { '.stet/settings.json': project },
    settings: { commands: 'ask', permissions: { allow: ['Bash(ls *)'] } },
  })
  const own = () => readFileSync(join(stet.home, 'settings.json'), 'utf8')
  const dialog = page.getByRole('dialog')
  const trustStrip = page.getByRole('region', { name: 'Settings that need you' })

  await test.step("the project's allow rule counts only once it is trusted", async () => {
    api.reply(call('Bash', { command: 'echo one' }))
    await stet.send('Before')
    await button(page, 'Decline').click()
    await expect(transcriptOf(page)).toContainText('Done.')
    await button(trustStrip, 'Review trust').click()
    await expect(dialog).toContainText('Allow without asking: Bash(echo *)')
    await button(dialog, 'Trust this project').click()
    await expect(trustStrip).toBeHidden()
    api.reply(call('Bash', { command: 'echo two' }))
    const after = api.reply('It ran.')
    await stet.send('After')
    expect((await after.request).results).toMatchObject([{ isError: false }])
  })

  await test.step('values and rules are saved, and a bad one is refused with its key', async () => {
    await page.keyboard.press('ControlOrMeta+Comma')
    const limit = dialog.getByRole('textbox', { name: 'History limit' })
    await limit.fill('lots')
    await limit.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('"historyLimitMb"')
    await expectAccessible(page)
    await limit.fill('500')
    await dialog.getByRole('tab', { name: 'Rules' }).click()
    await button(dialog, 'Remove Bash(ls *)').click()
    await dialog.getByLabel('New deny rule').fill('Read(secrets/**)')
    await page.keyboard.press('Enter')
    await expect
      .poll(() => JSON.parse(own()))
      .toEqual({ commands: 'ask', historyLimitMb: 500, permissions: { deny: ['Read(secrets/**)'] } })
  })

  await test.step("a change to the project's hooks is on the timeline, and asks for trust again", async () => {
    await dialog.getByRole('radio', { name: 'This project' }).click()
    await dialog.getByRole('tab', { name: 'Hooks' }).click()
    await dialog.getByRole('region', { name: 'After a write' }).getByLabel('Command').fill('true')
    await page.keyboard.press('Enter')
    await expect(dialog).toContainText('stay off until you trust it')
    await page.keyboard.press('Escape')
    await expect(entriesOf(page)).toHaveText([/settings/])
    expect(JSON.parse(stet.read('.stet/settings.json')).hooks).toEqual({ afterWrite: [{ command: 'true' }] })
  })

  await test.step('an invalid file is named, left alone, and costs no prompt', async () => {
    writeFiles(stet.home, { 'settings.json': '{ "theme": "sepia" }' })
    await expect(trustStrip).toContainText('"theme"')
    await stet.send('Keep these words')
    await expect(page.getByRole('main')).toContainText('"theme"')
    await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Keep these words')
    await button(trustStrip, 'Open settings').click()
    await expect(dialog.getByRole('combobox', { name: 'Theme' })).toBeDisabled()
    expect(own()).toBe('{ "theme": "sepia" }')
  })
})
