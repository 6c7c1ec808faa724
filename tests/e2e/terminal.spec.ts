import type { Page } from '@playwright/test'
import { isRunning, pidsIn } from '../support/processes'
import { call, expect, expectAccessible, runInTerminal, test } from './fixtures'

test.skip(process.platform === 'win32', 'These drive bash and vim.')
test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

const screenOf = (page: Page) => page.locator('.xterm:visible .xterm-rows')
const paneOf = (page: Page) => page.getByRole('region', { name: 'Terminal', exact: true })
const atPrompt = (page: Page) => expect(screenOf(page)).toHaveText(/[$#]\s*$/)

async function run(page: Page, line: string) {
  await atPrompt(page)
  await runInTerminal(page, line)
}

/** Text in the terminal takes no pointer events of its own. */
async function pointAt(page: Page, text: string) {
  const row = screenOf(page)
    .locator('> div')
    .filter({ hasText: new RegExp(`^${text}`) })
  const box = (await row.boundingBox())!
  await page.mouse.move(box.x + 10, box.y + box.height / 2)
  await page.mouse.move(box.x + 20, box.y + box.height / 2)
}

test('a change names its command, and output can be found, copied, followed and sent', async ({ page, stet, api }) => {
  await stet.start({ files: { 'a.txt': 'one\n' } })
  const screen = screenOf(page)
  const message = page.getByRole('textbox', { name: 'Message', exact: true })

  await test.step('the timeline and the agent learn the command line', async () => {
    api.reply(call('Read', { file_path: 'a.txt' }))
    api.reply('I have read it.')
    await stet.send('Read a.txt')
    await expect(page.getByText('I have read it.')).toBeVisible()
    await run(page, 'echo 漢字 😀 >> a.txt')
    await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('echo 漢字 😀 >> a.txt')
    const next = api.reply('Seen.')
    await stet.send('And now?')
    expect((await next.request).told).toMatch(/echo 漢字 😀 >> a\.txt[^]*\+漢字 😀/)
  })

  await test.step('the last command goes to the prompt box', async () => {
    await run(page, 'clear')
    await expect(screen).not.toContainText('a.txt')
    await run(page, 'cat a.txt; false')
    await expect(screen).toContainText('漢字 😀')
    await atPrompt(page)
    // Released only once the focus has left, after which the terminal must still take text.
    const keys = ['ControlOrMeta', 'Shift', 'L']
    for (const key of keys) await page.keyboard.down(key)
    await expect(message).toHaveValue(/exit status 1[^]*\$ cat a\.txt; false\none\n漢字 😀\n/)
    for (const key of keys) await page.keyboard.up(key)
  })

  await test.step('find reaches into the scrollback', async () => {
    await run(page, 'echo need""le 1; seq 200; echo need""le 2')
    await expect(screen).toContainText('needle 2')
    await page.keyboard.press('ControlOrMeta+Shift+F')
    await page.getByRole('textbox', { name: 'Find in terminal' }).pressSequentially('needle')
    await expect(paneOf(page).getByText('2 of 2')).toBeVisible()
    await page.keyboard.press('Enter')
    await expect(screen).toContainText('needle 1')
    await expectAccessible(page)
    await page.keyboard.press('Escape')
  })

  await test.step('a selection is sent, copied and pasted', async () => {
    await message.fill('')
    await paneOf(page)
      .getByRole('button', { name: /^Send the selection/ })
      .click()
    await expect(message).toHaveValue(/```\nneedle\n```/)
    await pointAt(page, 'needle 1')
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    const modifiers = process.platform === 'darwin' ? 'Meta' : 'Control+Shift'
    await page.keyboard.press(`${modifiers}+C`)
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('needle')
    await page.keyboard.type('echo pasted-$((1+1))-')
    await page.keyboard.press(`${modifiers}+V`)
    await page.keyboard.press('Enter')
    await expect(screen).toContainText('pasted-2-needle')
  })

  await test.step('a link opens outside', async () => {
    const link = `${new URL(page.url()).origin}/linked`
    await run(page, `echo ${link}`)
    await pointAt(page, link)
    await expect(page.getByTitle(link, { exact: true })).toBeVisible()
    const opened = page.context().waitForEvent('request', (request) => request.url() === link)
    await page.mouse.down()
    await page.mouse.up()
    await opened
  })

  await test.step('the colours follow the theme', async () => {
    await expect(screen).toHaveCSS('color', await page.locator('body').evaluate((body) => getComputedStyle(body).color))
    const light = await screen.evaluate((rows) => getComputedStyle(rows).color)
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect(screen).not.toHaveCSS('color', light)
  })
})

test('two windows on one terminal answer no query twice, and share the size of the one used last', async ({
  page,
  stet,
}) => {
  await stet.start({ files: { 'a.txt': 'world\n' } })
  await atPrompt(page)
  let asked = 0
  async function columns(from: Page) {
    await run(from, `clear; tput cols > size${++asked}; echo do""ne ${asked}`)
    await expect(screenOf(from)).toContainText(`done ${asked}`)
    return Number(stet.read(`size${asked}`))
  }
  const wide = await columns(page)
  const other = await page.context().newPage()
  await other.setViewportSize({ width: 1000, height: 700 })
  await other.goto(page.url())
  expect(await columns(other)).toBeLessThan(wide)

  await test.step('each query gets one answer', async () => {
    const queries = String.raw`\e[c\e[>c\e[5n\e[6n\e[?6n\e[4$p\e[?25$p\eP$qm\e\\\e]4;1;?\a\e]10;?\a\e]11;?\a\e]12;?\a`
    await run(other, `read -rsd . -p $'${queries}ask''ed' told; echo "$told" > told; echo he""ard`)
    for (const window of [page, other]) await expect(screenOf(window)).toContainText('asked')
    await other.keyboard.type('.')
    await expect(screenOf(other)).toContainText('heard')
    const answers = stet.read('told').replaceAll('\x1b\\', '').split('\x1b').slice(1)
    expect([answers.length, new Set(answers).size]).toEqual([12, 12])
    expect(answers).toContain(']11;rgb:fcfc/fbfb/f8f8')
  })

  await test.step('vim saves what was typed', async () => {
    await run(other, 'vim -n --clean a.txt')
    for (const window of [page, other]) await expect(screenOf(window)).toContainText('world')
    await other.keyboard.type('ihello ')
    await other.keyboard.press('Escape')
    await other.keyboard.type(':wq\n')
    await expect.poll(() => stet.read('a.txt')).toBe('hello world\n')
  })

  await test.step('the size comes back when the narrow window closes', async () => {
    await run(other, `until (( $(tput cols) == ${wide} )); do sleep 0.05; done; echo wide"" again`)
    await expect(screenOf(page)).toContainText('until')
    await other.close()
    await expect(screenOf(page)).toContainText('wide again')
  })
})

test('tabs survive a reload with vim open, resize, take a flood and leave nothing behind', async ({ page, stet }) => {
  await stet.start({ files: { 'a.txt': 'first line\n' } })
  const screen = screenOf(page)
  const tabs = paneOf(page).getByRole('tab')

  await run(page, 'sleep 600 & echo pid=$! pid=$$')
  await expect(screen).toContainText(/pid=\d+ pid=\d+/)
  const pids = pidsIn(await screen.innerText())

  await test.step('vim, through a reload', async () => {
    await page.keyboard.press('Control+Shift+Backquote')
    await expect(tabs.nth(1)).toHaveAttribute('aria-selected', 'true')
    await run(page, 'vim -n -u NONE a.txt')
    await expect(screen).toContainText('first line')
    await page.keyboard.type('otyped before')
    await expect(screen).toContainText('typed before')
    await page.reload()
    await expect(tabs).toHaveText(['bash', 'vim -n -u NONE a.txt'])
    await expect(screen).toContainText('typed before')
    await screen.click({ force: true })
    await page.keyboard.type(' and after')
    await page.keyboard.press('Escape')
    await page.keyboard.type(':wq\n')
    await expect.poll(() => stet.read('a.txt')).toBe('first line\ntyped before and after\n')
  })

  await test.step('the shell learns of a resize', async () => {
    await run(page, 'wide=$COLUMNS; until (( $(tput cols) < wide )); do sleep 0.05; done; echo narrow""er')
    await expect(tabs.nth(1)).toContainText('wide=')
    await page.setViewportSize({ width: 1100, height: 900 })
    await expect(screen).toContainText('narrower')
  })

  await test.step('Ctrl-C stops an endless flood', async () => {
    await run(page, 'seq 1000000000')
    await expect(screen).toContainText(/\d{24}/)
    await page.keyboard.press('Control+C')
    await run(page, 'echo status $?')
    await expect(screen).toContainText('status 130')
  })

  await test.step('closing a tab ends its jobs', async () => {
    await page.keyboard.press('Control+D')
    await expect(tabs).toHaveCount(1)
    await expect(screen).toContainText(`pid=${pids[0]}`)
    expect(pids.map(isRunning)).toEqual([true, true])
    await tabs.press('Delete')
    await expect(page.getByText('No terminal is open')).toBeVisible()
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  })

  await test.step('another project gets its own shell', async () => {
    await page.getByRole('button', { name: 'New terminal' }).click()
    await atPrompt(page)
    stet.write({ 'other/b.txt': '' })
    await page.getByRole('textbox', { name: 'Message', exact: true }).press('ControlOrMeta+O')
    await page.getByRole('textbox', { name: 'Project folder' }).fill(`${stet.root}/other`)
    await page.keyboard.press('Enter')
    await expect(screen).toContainText('other')
  })

  await test.step('closing Stet ends every job', async () => {
    await run(page, 'nohup sleep 600 &>/dev/null & echo pid=$! pid=$$')
    await expect(screen).toContainText(/pid=\d+ pid=\d+/)
    const left = pidsIn(await screen.innerText())
    await stet.server().stop()
    await expect.poll(() => left.filter(isRunning)).toEqual([])
  })
})
