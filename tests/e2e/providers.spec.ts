import { startScriptedProvider, type ScriptedProvider } from '../support/providers/scripted-provider'
import { expect, expectAccessible, test as base, thinking } from './fixtures'

const KEY = 'key-of-the-server'

const test = base.extend<{ local: ScriptedProvider }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  local: async ({}, use) => {
    const local = await startScriptedProvider('openai-chat', { key: KEY })
    await use(local)
    await local.close()
    expect(local.refusals).toEqual([])
  },
})

test('a provider is added on the first screen, and a conversation changes provider midway', async ({
  page,
  stet,
  api,
  local,
}) => {
  await stet.start({ files: { 'a.txt': 'one\n' }, openProject: false, env: { ANTHROPIC_API_KEY: undefined } })
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const dialog = page.getByRole('dialog')
  const key = page.getByLabel('API key', { exact: true })
  const picker = page.getByRole('combobox', { name: 'Model', exact: true })

  await test.step('Test says what is wrong, and when the context is too small', async () => {
    local.models[0].context = 4096
    await button('llama.cpp').click()
    await page.getByLabel('Address').fill(local.setting.baseUrl)
    await page.keyboard.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('missing or was refused')
    await key.fill(KEY)
    // A stray click beside the form loses nothing.
    await page.mouse.click(2, 2)
    await button('Test').click()
    await expect(dialog.getByRole('status')).toContainText('deepseek-coder answered')
    await expect(dialog).toContainText('4,096 tokens, which is too small to work in. Start llama-server with -c')
    await expectAccessible(page)
    await button('Add').click()
  })

  await test.step('the first screen says so too, until the server has more', async () => {
    const row = page.getByRole('listitem', { name: 'llama.cpp' })
    await expect(row).toContainText('too small to work in')
    local.models[0].context = 131_072
    await button('Check again').click()
    await expect(row).toContainText('128K context')
    await expect(row).not.toContainText('too small')
  })

  await test.step('a new conversation uses it', async () => {
    await page.getByRole('textbox', { name: 'Project folder' }).fill(stet.root)
    await page.keyboard.press('Enter')
    await expect(picker).toHaveText('deepseek-coder')
    local.reply(
      { thinking: 'A local thought', calls: [{ name: 'Read', input: { file_path: 'a.txt' } }] },
      { text: 'It says one.' },
    )
    await stet.send('What is in a.txt?')
    await expect(page.getByText('It says one.')).toBeVisible()
  })

  await test.step('another is added from the picker, and takes the conversation on', async () => {
    await picker.click()
    await page.getByRole('option', { name: 'Add a provider…' }).click()
    await button('Anthropic').click()
    await key.fill(api.key)
    await button('Test').click()
    await expect(dialog.getByRole('status')).toContainText('Claude Opus 5.6 answered')
    await button('Save key').click()

    await picker.click()
    await page.keyboard.type('sonnet')
    await expect(page.getByRole('option', { name: 'Sonnet 5.6' })).toHaveAttribute('aria-selected', 'true')
    await page.keyboard.press('Enter')
    await expect(picker).toHaveText('Sonnet 5.6')
    const next = api.reply(thinking('Hm'), 'Still one.')
    await stet.send('And now?')
    await expect(page.getByText('Still one.')).toBeVisible()
    const { model, messages } = (await next.request).body
    expect([model, JSON.stringify(messages).match(/It says one|A local thought/g)]).toEqual([
      'claude-sonnet-5-6',
      ['It says one'],
    ])
  })
})
