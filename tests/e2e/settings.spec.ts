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
  const project = '{ "permissions": { "allow": ["Bash(node *)"] } }'
  await stet.start({
    files: { '.stet/settings.json': project },
    settings: { commands: 'ask', permissions: { allow: ['Bash(ls *)'], deny: ['Bsh(cp *)'] } },
  })
  const own = () => readFileSync(join(stet.home, 'settings.json'), 'utf8')
  const dialog = page.getByRole('dialog')
  const toasts = page.locator('[data-toasts]')
  const trustStrip = page.getByRole('region', { name: 'Settings that need you' })

  await test.step("the project's allow rule counts only once it is trusted", async () => {
    api.reply(call('Bash', { command: 'node -p 1' }))
    await stet.send('Before')
    await button(page, 'Decline').click()
    await expect(transcriptOf(page)).toContainText('Done.')
    await button(trustStrip, 'Review trust').click()
    await expect(dialog).toContainText('Allow without asking: Bash(node *)')
    await button(dialog, 'Trust this project').click()
    await expect(button(trustStrip, 'Review trust')).toBeHidden()
    api.reply(call('Bash', { command: 'node -p 2' }))
    const after = api.reply('It ran.')
    await stet.send('After')
    expect((await after.request).results).toMatchObject([{ isError: false }])
  })

  await test.step('a rule that can never match is marked where it is stored, and refused when it is typed', async () => {
    await expect(trustStrip).toContainText('The deny rule Bsh(cp *) in your settings can never match')
    await button(trustStrip, 'Open settings').click()
    await dialog.getByRole('tab', { name: 'Rules' }).click()
    await expect(dialog.getByRole('listitem').filter({ hasText: 'Bsh(cp *)' })).toContainText('It can never match')
    const field = dialog.getByLabel('New allow rule')
    await field.fill('Read( a/** )')
    await field.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('Read( a/** ) could never match')
    await field.fill('Bash(ls *)')
    await field.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('is in this list already')
    await button(dialog, 'Remove Bsh(cp *)').click()
    await page.keyboard.press('Escape')
    await expect(toasts).toContainText('Bash(ls *) was typed under “Allowed”, but not added.')
    await expect(trustStrip).toBeHidden()
    expect(JSON.parse(own()).permissions).toEqual({ allow: ['Bash(ls *)'] })
  })

  await test.step('Escape saves a typed value, and tells of one that is refused', async () => {
    for (const typed of ['400', 'many']) {
      await page.keyboard.press('ControlOrMeta+Comma')
      await dialog.getByRole('textbox', { name: 'History limit' }).fill(typed)
      await page.keyboard.press('Escape')
      await expect(dialog).toBeHidden()
      await expect.poll(own).toContain('"historyLimitMb": 400')
    }
    await expect(toasts).toContainText('That setting was not saved: "historyLimitMb"')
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

  await test.step("one's own change to the project's hooks is on the timeline, and keeps its trust", async () => {
    await dialog.getByRole('radio', { name: 'This project' }).click()
    await dialog.getByRole('tab', { name: 'Hooks' }).click()
    await dialog.getByRole('region', { name: 'After a write' }).getByLabel('Command').fill('true')
    await page.keyboard.press('Enter')
    await expect(button(dialog, 'Remove true')).toBeVisible()
    await expect(dialog).toContainText('You trust this project')
    await page.keyboard.press('Escape')
    await expect(entriesOf(page)).toHaveText([/settings/])
    expect(JSON.parse(stet.read('.stet/settings.json')).hooks).toEqual({ afterWrite: [{ command: 'true' }] })
  })

  await test.step("another's change asks again, with every invisible character spelled out", async () => {
    const odd = 'a\u202eb'
    const hook = [{ command: odd, files: odd }]
    stet.write({
      '.stet/settings.json': JSON.stringify({
        hooks: { beforeWrite: hook, afterWrite: hook },
        permissions: { allow: [`Bash(${odd})`] },
        languageServers: [{ name: 'x', command: [odd], languages: { '.x': 'x' } }],
        checks: [odd],
        mcpServers: { local: { command: odd, env: { A: odd } }, far: { type: 'http', url: `http://localhost/${odd}` } },
      }),
    })
    await button(trustStrip, 'Review trust').click()
    await expect(dialog.getByRole('listitem')).toHaveText(Array(7).fill(/aU\+202Eb/))
    await expect(dialog).not.toContainText('\u202e')
    await button(dialog, 'Don’t trust').click()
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
    await page.keyboard.press('Escape')
    writeFiles(stet.home, { 'settings.json': '{}' })
    await expect(page.getByText('is not valid')).toHaveCount(0)
  })
})
