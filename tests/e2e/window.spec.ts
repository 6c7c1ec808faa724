import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Locator } from '@playwright/test'
import { call, expect, expectAccessible, runInTerminal, test } from './fixtures'

const widthOf = async (locator: Locator) => Math.round((await locator.boundingBox())?.width ?? 0)

test('the first screen opens a folder, takes a key, and offers the demo', async ({ page, stet, api }) => {
  await stet.start({ openProject: false, files: { 'a.txt': 'a\n' }, env: { ANTHROPIC_API_KEY: undefined } })
  const folder = page.getByRole('textbox', { name: 'Project folder' })
  const leaveBy = async (item: string) => {
    await page.getByRole('button', { name: /^Project / }).click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  await test.step('the demo is labelled, and its prompt takes one click', async () => {
    await expect(folder).toBeFocused()
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Try the demo' }).click()
    await expect(page.getByText('Demo: the replies are scripted')).toBeVisible()
    await page.getByRole('button', { name: 'Raise the production timeout to 60 seconds.' }).click()
    await expect(page.getByRole('article', { name: 'You' })).toContainText('Raise the production timeout')
    await leaveBy('Leave the demo')
  })

  await test.step('a missing folder is refused, and a real one is completed', async () => {
    await folder.fill(`${stet.root}-missing`)
    await folder.press('Enter')
    await expect(page.getByRole('alert')).toContainText(`${stet.root}-missing`)
    await folder.fill(stet.root.slice(0, -2))
    await expect(page.getByRole('option')).toHaveCount(1)
    await folder.press('Tab')
    await folder.press('Enter')
    await expect(page).toHaveTitle(`${basename(stet.root)} – Stet`)
  })

  await test.step('a wrong key is put right from the conversation', async () => {
    const enterKey = async (key: string) => {
      await page.getByLabel('API key', { exact: true }).fill(key)
      await page.keyboard.press('Enter')
      await expect(page.getByRole('dialog')).toBeHidden()
    }
    await page.getByRole('button', { name: 'Add a key' }).click()
    await enterKey('sk-ant-wrong')
    await stet.send('Hello')
    await page.getByRole('button', { name: 'Change the key' }).click()
    await enterKey(api.key)
    api.reply('Hello to you.').held()
    await page.getByRole('button', { name: 'Retry' }).click()
    await expect(page.getByText('Hello to you.')).toBeVisible()
  })

  await test.step('leaving in mid-turn asks first', async () => {
    await leaveBy('Close the project')
    await expect(page.getByRole('dialog')).toContainText('The agent: Hello')
    await page.getByRole('button', { name: 'Stay' }).click()
    await expect(page.getByRole('button', { name: 'Stop', exact: true })).toBeVisible()
    await leaveBy('Close the project')
    await page.getByRole('button', { name: 'Stop and leave' }).click()
  })

  await test.step('the project is among the recent ones until it is removed', async () => {
    const recent = page.getByRole('list', { name: 'Recent projects' }).getByRole('listitem')
    await expect(recent).toContainText([stet.root])
    await recent.getByRole('button', { name: /^Remove/ }).click()
    await expect(recent).toHaveCount(0)
  })
})

test('panes, theme and shortcuts follow the person, also across a restart', async ({ page, stet }) => {
  await stet.start({ files: { 'a.txt': 'a\n' }, settings: { shell: 'bash' } })
  const pane = (name: string) => page.getByRole('region', { name, exact: true })
  const box = page.getByRole('textbox', { name: 'Message' })
  await expect(box).toBeFocused()

  await test.step('the palette runs a command, and the sheet lists the keys', async () => {
    await page.keyboard.press('ControlOrMeta+K')
    await expectAccessible(page)
    await page.keyboard.type('keyboard sh')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('New conversation')
    await page.keyboard.press('Escape')
    await expect(box).toBeFocused()
  })

  await test.step('a held shortcut runs once', async () => {
    await page.keyboard.down('ControlOrMeta')
    await page.keyboard.down('b')
    await page.keyboard.down('b')
    await page.keyboard.up('b')
    await expect(pane('Conversations')).toBeHidden()
    await page.keyboard.press('b')
    await page.keyboard.up('ControlOrMeta')
    await expect(pane('Conversations')).toBeVisible()
  })

  await test.step('the terminal keeps its Ctrl keys', async () => {
    await runInTerminal(page, 'echo ready-$((1 + 1))')
    await expect(pane('Terminal')).toContainText('ready-2')
    await page.keyboard.insertText('echo kept-$((1 + 2))XY')
    for (const key of ['Control+b', 'Control+b', 'Control+k', 'Enter']) await page.keyboard.press(key)
    await expect(pane('Terminal').getByText('kept-3', { exact: true })).toBeVisible()
    await page.keyboard.press('Control+Backquote')
    await expect(pane('Terminal')).toBeHidden()
    await expect(box).toBeFocused()
  })

  await test.step('a small window shows only the side pane that was opened last', async () => {
    await page.setViewportSize({ width: 760, height: 520 })
    await expect(pane('Timeline')).toBeHidden()
    await page.getByRole('button', { name: 'Show the timeline' }).click()
    await expect(pane('Conversations')).toBeHidden()
    await expect(page.getByRole('button', { name: 'Send', exact: true })).toBeInViewport({ ratio: 1 })
    await page.setViewportSize({ width: 1440, height: 900 })
    await expect.poll(() => widthOf(pane('Timeline'))).toBe(300)
    await expect.poll(() => widthOf(pane('Conversations'))).toBe(232)
  })

  await test.step('sizes and the unsent message are remembered', async () => {
    await page.mouse.move(232, 400)
    await page.mouse.down()
    await page.mouse.move(332, 400, { steps: 2 })
    await page.mouse.up()
    await box.fill('Half a thought')
    await page.reload()
    await expect(box).toHaveValue('Half a thought')
    await expect.poll(stet.preferences).toContain('Half a thought')
    await stet.restart()
    await expect(box).toHaveValue('Half a thought')
    expect(await widthOf(pane('Conversations'))).toBe(332)
    await expect(pane('Terminal')).toBeHidden()
  })

  await test.step('a lost connection is said, and loses no text', async () => {
    await stet.server().stop()
    await expect(page.getByRole('button', { name: 'Reconnect' })).toBeVisible()
    await box.press('Enter')
    await expect(page.getByRole('main').getByRole('alert').first()).toContainText('connection')
    await expect(box).toHaveValue('Half a thought')
  })

  await test.step('Reconnect says why it cannot, also after a restart on the same port', async () => {
    const reconnect = page.getByRole('button', { name: 'Reconnect' })
    await reconnect.click()
    await expect(page.getByText('Nothing answers at this address')).toBeVisible()
    await stet.serveAgainOnPort()
    await reconnect.click()
    await expect(page.getByText('Stet was started again, and has a new address')).toBeVisible()
    await expect(box).toHaveValue('Half a thought')
    await page.reload()
    await expect(page.getByRole('heading')).toHaveText('This address does not open Stet')
  })
})

test('conversations are listed, marked, searched, renamed, exported and deleted', async ({ page, stet, api }) => {
  await page.addInitScript(() => {
    const shown: string[] = []
    class RecordedNotification extends EventTarget {
      static permission = 'granted'
      constructor(title: string, { body }: { body: string }) {
        super()
        shown.push(`${title}: ${body}`)
      }
      close() {}
    }
    // A headless page always has the focus, and has no desktop to notify.
    Object.assign(window, { Notification: RecordedNotification, shown })
    document.hasFocus = () => false
  })
  await stet.start({ settings: { theme: 'dark' } })
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  const list = page.getByRole('region', { name: 'Conversations' })
  const row = (title: string) => list.getByRole('listitem').filter({ hasText: title })
  const choose = async (title: string, item: string) => {
    await row(title)
      .getByRole('button', { name: /^Actions/ })
      .click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  await test.step('two run at once, and one that waits calls for the person', async () => {
    const first = api.reply(call('Write', { file_path: 'new.txt', content: 'new\n' })).held()
    await stet.send('Write a file')
    await first.request
    await expect(row('Write a file').getByRole('img', { name: 'Running' })).toBeVisible()
    await list.getByRole('button', { name: 'New conversation' }).click()
    api.reply('A quokka.')
    await stet.send('Name an animal')
    await expect(page.getByText('A quokka.')).toBeVisible()
    first.release()
    await expect(row('Write a file')).toContainText('1 waiting')
    await expect(page).toHaveTitle(/^\(1\) Name an animal – /)
    expect(await page.evaluate('shown')).toEqual([`A decision waits in ${basename(stet.root)}: Write a file`])
  })

  await test.step('search reaches into replies', async () => {
    await list.getByRole('searchbox').fill('quokka')
    await expect(list.getByRole('listitem')).toHaveText([/Name an animal/])
    await list.getByRole('searchbox').fill('wombat')
    await expect(list.getByText('Nothing found')).toBeVisible()
    api.reply('A wombat.')
    await stet.send('Another')
    await expect(list.getByRole('listitem')).toHaveText([/Name an animal/])
  })

  await test.step('rename, export and delete', async () => {
    await choose('Name an animal', 'Rename…')
    await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused()
    await page.keyboard.type('Park')
    await page.keyboard.press('Enter')
    await list.getByRole('searchbox').fill('park')
    await choose('Park', 'Rename…')
    await page.getByRole('textbox', { name: 'Title' }).fill('Zoo')
    await page.keyboard.press('Enter')
    await expect(list.getByText('Nothing found')).toBeVisible()
    await list.getByRole('searchbox').clear()
    const download = page.waitForEvent('download')
    await choose('Zoo', 'Export as Markdown')
    expect(readFileSync(await (await download).path(), 'utf8')).toContain('A quokka.')

    await page.reload()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Zoo')
    await choose('Zoo', 'Delete…')
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(list.getByRole('listitem')).toHaveText([/Write a file/])
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('New conversation')
  })
})

test('a menu item runs its action, and a pane that fails is logged and leaves the others working', async ({
  page,
  stet,
}) => {
  let publish!: (event: object) => void
  await page.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer()
    publish = (event) => socket.send(JSON.stringify({ t: 'q', m: 'emit', a: [event] }))
  })
  // The fault below is meant, and the fixture would fail the test for it.
  await page.addInitScript(() => (window.reportError = (error) => dispatchEvent(new ErrorEvent('error', { error }))))
  await stet.start()
  await expect(page.getByText('No conversations yet')).toBeVisible()

  publish({ type: 'app.action', id: 'view.timeline' })
  await expect(page.getByRole('region', { name: 'Timeline' }).locator(':focus')).toBeVisible()
  publish({ type: 'app.action', id: 'view.timeline' })
  await expect(page.getByRole('region', { name: 'Timeline' })).toBeHidden()

  const withoutTime = { id: 'broken', title: 'Broken', waiting: 0, activity: { kind: 'idle' } }
  publish({ type: 'conversation.changed', summary: withoutTime })
  const list = page.getByRole('region', { name: 'Conversations' })
  await expect(list.getByRole('alert')).toContainText('This pane ran into a problem')
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeEditable()
  const log = join(stet.home, 'stet.log')
  await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8')).toMatch(/RangeError\n {4}at /)
  publish({ type: 'conversation.deleted', id: 'broken' })
  await list.getByRole('button', { name: 'Try again' }).click()
  await expect(page.getByText('No conversations yet')).toBeVisible()
})
