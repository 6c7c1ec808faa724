import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openStore } from '../../src/main/store/store'
import { writeFiles } from '../support/scratch'
import { call, expect, runInTerminal, test, thinking } from './fixtures'
import { button, edit, openDraft, read } from './support/cards'
import { playDemo, readInDemo, temporaryFolderAt } from './support/demo'
import { lastNotice, rejectWaitingCard, rewindToStart, transcriptOf } from './support/steps'
import { entriesOf, expectBaseline, timelineOf } from './support/timeline'

test.skip(process.platform === 'win32', 'The terminal commands are POSIX.')

const FILES = { 'app.ini': '[dev]\r\nport=1\r\n[prod]\r\nport=1\r\n', 'notes.txt': 'never read\n' }

test('from the first screen to a rewind', async ({ page, api, stet }) => {
  const base = join(stet.root, '..')
  await stet.start({
    files: FILES,
    settings: { commands: 'ask' },
    openProject: false,
    env: { ANTHROPIC_API_KEY: undefined, ...temporaryFolderAt(base) },
  })
  const transcript = transcriptOf(page)
  const openFolder = async (path: string) => {
    await page.getByRole('textbox', { name: 'Project folder' }).fill(path)
    await page.keyboard.press('Enter')
  }
  const enterKey = async (key: string) => {
    await page.getByLabel('API key', { exact: true }).fill(key)
    await page.keyboard.press('Enter')
  }

  await test.step('with no key, the demo', () => playDemo(page, base, { accepts: true }))

  await test.step('a missing folder and data of a newer format are refused', async () => {
    await openFolder(join(base, 'gone'))
    await expect(page.getByRole('alert')).toContainText('There is no folder at')

    const root = join(base, 'from-the-future')
    writeFiles(root, { 'a.txt': 'a' })
    const store = openStore({ home: stet.home, root })
    store.db.exec('PRAGMA user_version = 999; PRAGMA wal_checkpoint(TRUNCATE)')
    store.close()
    const stored = readFileSync(join(store.folder, 'stet.db'))
    await openFolder(root)
    await expect(page.getByRole('alert')).toContainText('newer Stet')
    expect(readFileSync(join(store.folder, 'stet.db'))).toEqual(stored)
    expect(readdirSync(stet.home)).not.toContain('recent-projects.json')
  })

  await test.step('a wrong key loses no prompt, and a reply streams until it is stopped', async () => {
    await button(page, 'Anthropic').click()
    await enterKey('sk-ant-wrong')
    await expect(page.getByRole('dialog')).toBeHidden()
    await openFolder(stet.root)
    await expectBaseline(page)
    await stet.send('Say hello')
    await button(page, 'Change the key').click()
    await enterKey(api.key)
    await expect(page.getByRole('dialog')).toBeHidden()
    const hello = api.reply(thinking('A greeting.'), 'Hello, **reader**, and so on').held()
    await button(page, 'Retry').click()
    expect((await hello.request).told).toContain('Say hello')
    await expect(transcript.locator('strong')).toHaveText('reader')
    await button(page, 'Stop').click()
    await expect(button(page, 'Stop')).toBeHidden()
  })

  await test.step('bad calls are refused, one edit is rejected and one accepted', async () => {
    api.reply(edit('app.ini', 'port=1', 'port=2'))
    const unread = api.reply(call('Edit', { file_path: 7 }), call('Write', { file_path: '../out.txt', content: 'x' }))
    const malformed = api.reply(...read('app.ini'))
    api.reply(edit('app.ini', 'port=1', 'port=2'))
    const ambiguous = api.reply(edit('app.ini', '[dev]\nport=1', '[dev]\nport=2'))
    const rejected = api.reply(edit('app.ini', '[prod]\nport=1', '[prod]\nport=2'))
    api.reply('The port is changed.')
    await stet.send('Change the port')

    expect((await unread.request).results).toMatchObject([{ isError: true, text: expect.stringMatching(/read/i) }])
    expect((await malformed.request).results).toMatchObject([
      { isError: true, text: expect.stringContaining('file_path') },
      { isError: true, text: expect.stringContaining('outside') },
    ])
    expect((await ambiguous.request).told).toContain('replace_all')
    await rejectWaitingCard(page, 'Only prod, please')
    expect((await rejected.request).told).toContain('Only prod, please')
    expect(stet.read('app.ini')).toBe(FILES['app.ini'])
    await button(page, 'Accept').click()
    await expect(transcript).toContainText('The port is changed.')
    expect(stet.read('app.ini')).toBe('[dev]\r\nport=1\r\n[prod]\r\nport=2\r\n')
  })

  await test.step('a command is declined, allowed once, then allowed for the conversation', async () => {
    const command = () => call('Bash', { command: 'echo "key:$ANTHROPIC_API_KEY" >> ran.txt' })
    api.reply(command())
    const declined = api.reply(command())
    const once = api.reply(command())
    api.reply(command())
    api.reply('It ran three times.')
    await stet.send('Run it')
    await page.getByLabel('Reason for declining').fill('Ask me again')
    await button(page, 'Decline').click()
    expect((await declined.request).told).toContain('Ask me again')
    await button(page, 'Allow once').click()
    await once.request
    await button(page, 'Allow for this conversation').click()
    await expect(transcript).toContainText('It ran three times.')
    expect(stet.read('ran.txt')).toBe('key:\n'.repeat(3))
  })

  await test.step('changes from the terminal and from outside reach the agent, and acceptEdits applies at once', async () => {
    await runInTerminal(page, 'echo "; by hand" >> app.ini; echo changed > notes.txt')
    await expect(lastNotice(page)).toContainText('notes.txt')
    stet.write({ 'app.ini': `; by an editor\r\n${stet.read('app.ini')}` })
    await expect(lastNotice(page)).toContainText('by an editor')

    await page.getByRole('combobox', { name: 'Review mode' }).click()
    await page.getByRole('option', { name: /^Auto-apply/ }).click()
    const noticed = api.reply(edit('app.ini', 'port=2', 'port=3'))
    api.reply('Applied.')
    await stet.send('Once more')
    expect((await noticed.request).told).toMatch(/\+; by an editor[^]*\+; by hand[^]*notes\.txt/)
    await expect(transcript).toContainText('Applied.')
    expect(stet.read('app.ini')).toBe('; by an editor\r\n[dev]\r\nport=1\r\n[prod]\r\nport=3\r\n; by hand\n')
  })

  await test.step('conversation, timeline and panes survive a restart', async () => {
    await button(page, 'Hide the conversations').click()
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
    await expect.poll(stet.preferences).toContain('"pane.conversations.open":false')
    await expect(entriesOf(page)).toHaveCount(7)
    await stet.restart()
    await openFolder(stet.root)
    await expect(transcript).toContainText('Applied.')
    await expect(entriesOf(page)).toHaveCount(7)
    await expect(timelineOf(page)).toContainText('by hand')
    await expect(button(page, 'Show the conversations')).toBeVisible()
  })

  await test.step('a rewind gives every byte back, and the agent hears of it', async () => {
    await rewindToStart(page, ['app.ini', 'notes.txt', 'ran.txt'])
    expect(Object.fromEntries(readdirSync(stet.root).map((name) => [name, stet.read(name)]))).toEqual(FILES)
    const next = api.reply('I see.')
    await stet.send('Where are we?')
    expect((await next.request).told).toMatch(/rewind/i)
    await expect(transcript).toContainText('I see.')
  })

  await test.step('an endpoint that is down is named, and the prompt is kept', async () => {
    await api.close()
    await stet.send('Anyone there?')
    await expect(button(page, 'Retry')).toBeVisible({ timeout: 60_000 })
    await expect(transcript).toContainText(['Anyone there?'])
    await expect(transcript).toContainText(new URL(api.url).host)
  })
})

test('the demo goes on after each rejection', async ({ page, stet }) => {
  const base = join(stet.root, '..')
  await stet.start({ openProject: false, env: { ANTHROPIC_API_KEY: undefined, ...temporaryFolderAt(base) } })
  await playDemo(page, base, { accepts: false })
})

test('the demo of a draft works with no sandbox, and says what that means', async ({ page, stet }) => {
  const base = join(stet.root, '..')
  const env = { ANTHROPIC_API_KEY: undefined, STET_SANDBOX: 'none', ...temporaryFolderAt(base) }
  await stet.start({ openProject: false, env })
  await button(page, 'Try the demo').click()
  await button(page, 'Fix the failing tests.').click()
  const question = page.getByRole('group', { name: 'Run this command in the draft, not contained?' })
  await button(question, 'Allow for this conversation').click()
  await expect(transcriptOf(page)).toContainText('Check runs the tests on what you kept.', { timeout: 30_000 })
  await expect(page.getByRole('group', { name: 'Command', exact: true }).last()).toContainText('not contained')

  const view = await openDraft(page)
  await expect(view).toContainText('bash test.sh passed on exactly this')
  await expect(view).toContainText('Commands are not contained')
  expect(readInDemo(base, 'units.sh')).toContain('+ 23')
  await button(view, 'Apply').click()
  await expect.poll(() => readInDemo(base, 'units.sh')).toContain('+ 32')
})
