import { join } from 'node:path'
import { scriptedGuest } from '../support/guest'
import { isWindows } from '../support/system'
import { expect, expectAccessible, test } from './fixtures'

test('with no key, another agent is chosen, asks, and its draft is applied', async ({ page, stet }) => {
  const guest = scriptedGuest(join(stet.home, '..', 'guest'))
  const agents = { ...guest.settings.agents, codex: { command: 'no-such-codex' } }
  await stet.start({
    files: { 'a.txt': 'one\n' },
    settings: { ...guest.settings, agents },
    env: { ANTHROPIC_API_KEY: '' },
  })
  async function choose(picker: string, option: string) {
    await page.getByRole('combobox', { name: picker, exact: true }).click()
    await page.getByRole('option', { name: option }).click()
  }

  await choose('Agent', 'Codex')
  await expect(page.getByText('npm install -g @agentclientprotocol/codex-acp')).toBeVisible()
  await choose('Agent', 'scripted')
  guest.will(
    { plan: { 'Edit the file': 'completed', 'Test it': 'in_progress' } },
    { form: 'Which word?', properties: { word: { type: 'string', title: 'Word', enum: ['two', 'three'] } } },
    { write: 'a.txt', text: 'two\n' },
    { run: 'grep two a.txt' },
    { say: 'It is <b>done</b>.' },
  )
  await stet.send('Count on')

  const form = page.getByRole('group', { name: 'scripted has a question' })
  await form.getByRole('radio', { name: 'two' }).check()
  await expect(page.getByRole('group', { name: 'To-do list' })).toContainText('1 of 2 done')
  await expectAccessible(page)
  await form.getByRole('button', { name: 'Answer' }).click()
  const question = page.getByRole('group', {
    name: isWindows ? /^Run this command/ : 'Run this command in the draft, with the network open?',
  })
  await question.getByRole('button', { name: 'Allow once' }).click()
  await expect(page.getByText('It is <b>done</b>.')).toBeVisible()
  if (!isWindows) await expect(page.getByRole('group', { name: 'Command' })).toContainText('In the draft, network open')
  expect(guest.got('answer')[0]).toEqual({ action: 'accept', content: { word: 'two' } })
  await expect(page.getByRole('button', { name: 'Stop' })).toBeHidden()

  await choose('Mode', 'Plan')
  await expect(page.getByRole('combobox', { name: 'Mode', exact: true })).toHaveText('Plan')
  await stet.restart()
  await stet.send('Anything else?')
  await expect(page.getByText('Done.', { exact: true })).toBeVisible()
  expect([guest.got('session/load').length, guest.got('session/prompt')[1].chosen.mode]).toEqual([1, 'plan'])

  expect(stet.read('a.txt')).toBe('one\n')
  await page.getByRole('button', { name: 'Review', exact: false }).first().click()
  await page.getByRole('button', { name: /^Apply/ }).click()
  await expect.poll(() => stet.read('a.txt')).toBe('two\n')
})
