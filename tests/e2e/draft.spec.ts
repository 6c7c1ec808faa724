import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { bash, write } from '../support/tool-calls'
import { expect, expectAccessible, runInTerminal, test } from './fixtures'
import { button, cardOf, edit, openDraft, press, read, row } from './support/cards'
import { transcriptOf } from './support/steps'
import { entriesOf } from './support/timeline'

test.skip(process.platform !== 'linux', 'These need bubblewrap.')

const TESTS = 'bash test.sh'
const FILES = {
  'a.txt': 'wrong\n',
  'b.txt': 'bee\n',
  'test.sh': 'grep -q right a.txt || { echo "a is not right"; exit 1; }\n',
  '.gitignore': 'deps/\n*.log\n',
  'deps/old.txt': 'old\n',
}

const commandOf = (page: Page, text: string) =>
  page.getByRole('group', { name: 'Command', exact: true }).filter({ hasText: text }).last()
const barOf = (page: Page) => page.getByRole('group', { name: 'Draft', exact: true })

test('a task takes no approval and one review, which says what was tested', async ({ page, api, stet }) => {
  await stet.start({ files: FILES })
  await button(page, 'Work in a draft').click()
  const install = 'echo new > deps/new.txt; touch run.log'
  api.reply(bash(TESTS))
  api.reply(...read('a.txt', 'b.txt'))
  api.reply(edit('a.txt', 'wrong', 'right'), edit('b.txt', 'bee', 'wasp'), bash(install), bash(TESTS))
  const last = api.reply('Done.').held()
  await stet.send('Go')
  await last.request
  await expect(commandOf(page, TESTS)).toContainText('Contained')
  await expect(barOf(page)).toContainText(/2 files.*bash test\.sh passed on exactly this/)

  const view = await openDraft(page)
  const runs = view.getByRole('list', { name: 'Test runs' })
  await test.step('it cannot be decided while the agent works in it', async () => {
    await expect(view).toContainText('The agent is at work in the draft')
    for (const name of ['Discard', 'Request changes', 'Apply']) await expect(button(view, name)).toBeDisabled()
    last.release()
    await expect(button(view, 'Apply')).toBeEnabled()
    await expect(view).toContainText(/What was written in deps is not applied.*run\.log/)
    await expectAccessible(page)
  })

  await test.step('a dropped hunk makes the run stale, and a check runs on what is kept', async () => {
    await press(page, 'x')
    await expect(runs).toContainText('passed earlier')
    await button(runs, `Check ${TESTS}`).click()
    await expect(runs).toContainText('failed on exactly this')
    await runs.getByRole('button', { name: /Output/ }).click()
    await expect(runs).toContainText('a is not right')
    await press(page, 'x', 't')
    await view.getByLabel('Command to check').fill('sleep 600')
    await press(page, 'Enter')
    await button(runs, 'Stop sleep 600').click()
    await expect(runs).not.toContainText('is running')
  })

  await test.step('Request changes keeps the draft, and no key in its field applies', async () => {
    await button(view, 'Request changes').click()
    await expect(view.getByRole('alert')).toContainText('Say what should change first')
    await expect(button(view, 'Request changes')).toBeEnabled()
    const asked = api.reply(edit('b.txt', 'wasp', 'hornet'), bash(TESTS))
    api.reply('Changed.')
    await view.getByLabel('What should change').fill('A larger insect')
    await press(page, 'ControlOrMeta+Enter', 'Enter')
    expect((await asked.request).told).toContain('A larger insect')
    await expect(transcriptOf(page)).toContainText('Changed.')
    expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['wrong\n', 'bee\n'])
  })

  await openDraft(page)
  await expect(runs).toContainText(`${TESTS} passed on exactly this`)
  await button(view, 'Apply').click()
  await expect(barOf(page)).toBeHidden()
  await expect(entriesOf(page)).toHaveCount(1)
  expect(['a.txt', 'b.txt'].map(stet.read)).toEqual(['right\n', 'hornet\n'])
  expect(existsSync(join(stet.root, 'deps/new.txt'))).toBe(false)
  await button(page.getByRole('region', { name: 'Not applied' }), 'Run on the project').click()
  await expect(page.locator('.xterm:visible')).toContainText(install)
})

test('going back puts the draft back, and a conflict stays behind', async ({ page, api, stet }) => {
  await stet.start({ files: FILES, settings: { mode: 'draft' } })
  api.reply(...read('a.txt', 'b.txt'))
  api.reply(edit('a.txt', 'wrong', 'right'), edit('b.txt', 'bee', 'wasp'))
  api.reply('Two.')
  await stet.send('First')
  await expect(transcriptOf(page)).toContainText('Two.')
  api.reply(write('c.txt', 'sea\n'))
  api.reply('Three.')
  await stet.send('Second')
  await expect(transcriptOf(page)).toContainText('Three.')
  await expect(barOf(page)).toContainText('3 files')

  const second = page.getByRole('article', { name: 'You' }).last()
  await second.hover()
  await second.getByRole('button', { name: 'Go back to here' }).click()
  await expect(page.getByRole('dialog')).toContainText('1 file of the draft will go back')
  await button(page.getByRole('dialog'), 'Go back').click()
  await expect(barOf(page)).toContainText('2 files')

  stet.write({ 'b.txt': 'ant\n' })
  const view = await openDraft(page)
  await expect(view).toContainText('b.txt conflicts with changes in your project')
  await button(view, 'Apply').click()
  await expect.poll(() => stet.read('a.txt')).toBe('right\n')
  expect(stet.read('b.txt')).toBe('ant\n')

  await page.keyboard.press('ControlOrMeta+l')
  await expect(barOf(page)).toContainText('1 file')
  await openDraft(page)
  const handed = api.reply('I will merge it.')
  await button(view, 'Hand to the agent').click()
  expect((await handed.request).told).toContain('b.txt')
  await expect(view).toBeHidden()
})

test('a terminal in the draft is marked, and its server opens in the browser', async ({ page, api, stet }) => {
  await stet.start({ files: FILES, settings: { mode: 'draft' } })
  api.reply(write('c.txt', 'sea\n'))
  api.reply('Done.')
  await stet.send('Go')
  const view = await openDraft(page)
  await button(view, 'Open a terminal here').click()
  await expect(page.getByRole('tab', { selected: true })).toContainText('Draft')

  await runInTerminal(page, 'echo mine > d.txt')
  await expect(row(view, 'mine')).toBeVisible()
  expect(existsSync(join(stet.root, 'd.txt'))).toBe(false)

  const serve = `http.createServer((_, reply) => reply.end(fs.readFileSync("c.txt"))).listen(4173)`
  await runInTerminal(page, `'${process.execPath}' -e '${serve}'`)
  const opened = page.context().waitForEvent('page')
  await button(page, 'Open port 4173').click()
  await expect((await opened).locator('body')).toHaveText('sea')
})

test('a contained command waits its turn, proposes its changes and names its wall', async ({ page, api, stet }) => {
  const server = createServer((_, reply) => reply.end('from outside'))
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening))
  const { port } = server.address() as AddressInfo
  const fetch = `curl -sSf --noproxy '' http://127.0.0.1:${port}`
  await stet.start({ files: FILES })

  api.reply(bash('echo right > a.txt'), bash(fetch))
  api.reply('It was refused.')
  await stet.send('Go')
  const card = cardOf(page, 'Edit a.txt')
  await expect(row(card, 'right')).toBeVisible()
  await expect(commandOf(page, fetch)).toContainText('Queued')
  expect(stet.read('a.txt')).toBe('wrong\n')
  await button(card, 'Accept').click()
  await expect(transcriptOf(page)).toContainText('It was refused.')
  expect(stet.read('a.txt')).toBe('right\n')

  await button(page, 'Always for this project').click()
  await expectAccessible(page)
  const asked = api.reply(bash(fetch))
  const answered = api.reply('Got it.')
  await button(page, 'Tell the agent to try again').click()
  expect((await asked.request).told).toContain('may now reach 127.0.0.1')
  expect((await answered.request).results).toMatchObject([{ text: 'from outside' }])
  server.close()

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Sandbox' }).click()
  await expect(page.getByRole('region', { name: 'This machine' })).toContainText('Bubblewrap')
  await expectAccessible(page)
  await page.getByRole('button', { name: /^Stop allowing 127/ }).click()
  await expect(page.getByRole('region', { name: 'Allowed for this project' })).toContainText('Nothing so far')
})
