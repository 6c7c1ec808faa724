import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { _electron } from '@playwright/test'
import { environmentFor } from '../support/stet-process'
import { writeFiles } from '../support/scratch'
import { expect, runInTerminal, sendPrompt, test } from './fixtures'
import { button, edit, read } from './support/cards'
import { lastNotice, rejectWaitingCard, rewindToStart, transcriptOf } from './support/steps'
import { expectBaseline } from './support/timeline'

const checkout = join(import.meta.dirname, '../..')
const isDownloaded = existsSync(join(dirname(createRequire(import.meta.url).resolve('electron')), 'path.txt'))
const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY)

test.skip(!isDownloaded && !process.env.ELECTRON_OVERRIDE_DIST_PATH, 'Electron is not here. Run npx install-electron.')
test.skip(!hasDisplay, 'There is no display.')

test('in a real window, over IPC: accept, reject, a notice and a rewind', async ({ api, stet }) => {
  writeFiles(stet.root, { 'a.txt': 'one\ntwo\n' })
  const app = await _electron.launch({
    args: ['-r', join(import.meta.dirname, 'support/older-electron.cjs'), checkout, `--project=${stet.root}`],
    env: environmentFor(stet.home, api.env),
    timeout: 30_000,
  })
  try {
    // A native question cannot be clicked from here, and would keep a failed run from ending.
    await app.evaluate(({ dialog }) => void (dialog.showMessageBoxSync = () => 0))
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
