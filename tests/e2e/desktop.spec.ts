import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFiles } from '../support/scratch'
import { runStet } from '../support/stet-process'
import { expect, runInTerminal, sendPrompt, test } from './fixtures'
import { button, edit, read } from './support/cards'
import { clickMenu, ELECTRON_ENV, launchDesktop, whyNoDesktop } from './support/desktop'
import { lastNotice, rejectWaitingCard, rewindToStart, transcriptOf } from './support/steps'
import { expectBaseline } from './support/timeline'

test.skip(whyNoDesktop !== undefined, whyNoDesktop)

test('in a real window, over IPC: accept, reject, a notice and a rewind', async ({ api, stet }) => {
  writeFiles(stet.root, { 'a.txt': 'one\ntwo\n' })
  const app = await launchDesktop(stet.home, api.env, stet.root)
  try {
    const page = await app.firstWindow()
    await expectBaseline(page)

    await test.step('the page is sandboxed, isolated and stays where it is', async () => {
      const preferences = await app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
      )
      expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
      expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined'])
      expect(await page.evaluate('stet.call("app.openProject", { path: 1 })')).toMatchObject({ ok: false })
      expect(await app.evaluate(() => process.env.ANTHROPIC_API_KEY)).toBeUndefined()
    })

    api.reply(...read('a.txt'))
    api.reply(edit('a.txt', 'one', 'ONE'))
    const accepted = api.reply(edit('a.txt', 'two', 'TWO'))
    const rejected = api.reply('As you wish.')
    await sendPrompt(page, 'Shout')
    await button(page, 'Accept').click()
    await accepted.request
    await rejectWaitingCard(page, 'Too loud')
    expect((await rejected.request).told).toContain('Too loud')
    await expect(transcriptOf(page)).toContainText('As you wish.')
    expect(stet.read('a.txt')).toBe('ONE\ntwo\n')

    await runInTerminal(page, `node -e "fs.appendFileSync('a.txt', 'three')"`)
    await expect(lastNotice(page)).toContainText('a.txt')
    const noticed = api.reply('Seen.')
    await sendPrompt(page, 'Look')
    expect((await noticed.request).told).toContain('+three')

    await rewindToStart(page, ['a.txt'])
    expect(stet.read('a.txt')).toBe('one\ntwo\n')

    await test.step('closing in the middle of a turn asks first', async () => {
      const held = api.reply('Still at it').held()
      await sendPrompt(page, 'Go on')
      await held.request
      const asked = await app.evaluate(({ BrowserWindow, dialog }) => {
        const messages: string[] = []
        dialog.showMessageBoxSync = (_window, { message, cancelId }) => messages.push(message) && cancelId
        BrowserWindow.getAllWindows()[0].close()
        dialog.showMessageBoxSync = () => 0
        return messages
      })
      expect(asked).toEqual(['The agent is still working.'])
      await button(page, 'Stop').click()
    })

    const wasRefused = app.evaluate(({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`)
      return new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)))
    }, api.url)
    expect(await wasRefused).toBe(true)
  } finally {
    await app.close()
  }
  expect(JSON.parse(readFileSync(join(stet.home, 'window.json'), 'utf8')).value.bounds.width).toBeGreaterThan(700)
})

test('the menus, the folder picker, a key, a download and a window for each project', async ({ api, stet }) => {
  const [second, third, saved] = ['second', 'third', 'saved.md'].map((name) => join(stet.root, '..', name))
  for (const root of [stet.root, second, third]) writeFiles(root, { 'a.txt': 'one\n' })
  const app = await launchDesktop(stet.home, { ANTHROPIC_BASE_URL: api.url })
  const pick = (...filePaths: string[]) =>
    app.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: filePaths.length === 0, filePaths })
    }, filePaths)
  const projects = () => Promise.all(app.windows().map(async (each) => (await each.title()).split(' – ').at(-2)))
  const command = (...args: string[]) => runStet(args, { home: stet.home, cwd: stet.root, env: ELECTRON_ENV })
  try {
    const page = await app.firstWindow()

    await test.step('a key is kept where the window says, and encrypted only if it says so', async () => {
      await expect(page.getByText('Connect a model')).toBeVisible()
      await clickMenu(app, 'API Key…')
      await page.getByLabel('API key', { exact: true }).fill(api.key)
      await button(page, 'Save key').click()
      await expect(page.getByRole('dialog')).toBeHidden()
      await clickMenu(app, 'API Key…')
      const said = await page.getByText('A key is saved,').innerText()
      const files = readdirSync(stet.home).filter((name) => name.startsWith('api-key'))
      expect(files).toEqual([said.includes('unencrypted') ? 'api-key' : 'api-key.encrypted'])
      expect(said).toContain(join(stet.home, files[0]))
      const isPlain = readFileSync(join(stet.home, files[0]), 'latin1').includes(api.key)
      expect(isPlain).toBe(files[0] === 'api-key')
      await expect(page.getByRole('dialog').getByText('kept unencrypted')).toHaveCount(isPlain ? 1 : 0)
      await page.keyboard.press('Escape')
    })

    await test.step('the picker fills the empty window, unless it is cancelled or the folder will not do', async () => {
      await pick()
      await button(page, 'Open a folder…').click()
      await pick(stet.home)
      await button(page, 'Open a folder…').click()
      await expect(page.getByRole('alert')).toContainText("holds Stet's own data")
      await pick(stet.root)
      await clickMenu(app, 'Open Project…')
      await expectBaseline(page)
      expect(await projects()).toEqual(['project'])
    })

    await test.step('the menus reach the page, and an export is saved', async () => {
      await clickMenu(app, 'Keyboard Shortcuts')
      await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible()
      await page.keyboard.press('Escape')
      api.reply('Good morning.')
      await sendPrompt(page, 'Hello')
      await expect(transcriptOf(page)).toContainText('Good morning.')
      for (const path of [saved, join(saved, 'under-a-file.md')]) {
        await app.evaluate(({ session }, path) => {
          session.defaultSession.once('will-download', (_event, item) => item.setSavePath(path))
        }, path)
        await clickMenu(app, 'Export as Markdown…')
        await expect.poll(() => existsSync(saved) && readFileSync(saved, 'utf8')).toContain('Good morning.')
      }
      await expect(page.getByText('Stet could not save the file.')).toBeVisible()
    })

    await test.step('the diagnostics reach the clipboard without the key', async () => {
      await clickMenu(app, 'Copy Diagnostics')
      const copied = () => app.evaluate(({ clipboard }) => clipboard.readText())
      await expect.poll(copied).toMatch(/✓ Window[^]*✓ Anthropic[^]*Started the desktop host/)
      expect(await copied()).not.toContain(api.key)
    })

    await test.step('another project opens beside a turn that goes on', async () => {
      const held = api.reply('Done waiting.').held()
      await sendPrompt(page, 'Wait')
      await held.request
      await pick(second)
      const [other] = await Promise.all([app.waitForEvent('window'), clickMenu(app, 'Open Project…')])
      api.reply(...read('a.txt'))
      api.reply(edit('a.txt', 'one', 'two'))
      await sendPrompt(other, 'Count on')
      await button(other, 'Accept').click()
      await expect.poll(() => readFileSync(join(second, 'a.txt'), 'utf8')).toBe('two\n')
      held.release()
      await expect(transcriptOf(page)).toContainText('Done waiting.')
      await expect(transcriptOf(page)).not.toContainText('Count on')
      expect(stet.read('a.txt')).toBe('one\n')

      await other.evaluate((path) => window.stet.call('app.openProject', { path }), stet.root)
      expect(await projects()).toEqual(['project', 'second'])
    })

    await test.step('stet DIR reaches the running app, and takes a window that is empty', async () => {
      await Promise.all([app.waitForEvent('window'), clickMenu(app, 'New Window')])
      const answers = [await command('.'), await command(), await command(third)]
      for (const answer of answers) {
        expect(answer).toMatchObject({ status: 0, stdout: 'Opened in the Stet that is already running.\n' })
      }
      await expect.poll(projects).toEqual(['project', 'second', 'third'])
    })

    await test.step('a project whose window was closed opens again', async () => {
      await app.windows()[1].close()
      await command(second)
      await expect.poll(projects).toEqual(['project', 'third', 'second'])
    })

    await test.step('stet doctor tries a window without disturbing these', async () => {
      const { findings } = JSON.parse((await command('doctor', '--json')).stdout)
      expect(findings).toContainEqual(expect.objectContaining({ topic: 'window', status: 'ok' }))
      expect(app.windows()).toHaveLength(3)
    })
  } finally {
    await app.close()
  }
})
