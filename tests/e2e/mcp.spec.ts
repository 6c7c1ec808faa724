import type { Page } from '@playwright/test'
import { PIXEL, startHttpDemo, stdioDemo } from '../support/mcp'
import { call, expect, expectAccessible, test } from './fixtures'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const cardOf = (page: Page, tool: string) => page.getByRole('group', { name: `MCP tool ${tool}` })

test("a trusted project's server gives a slash command, and tools that ask and show what they did", async ({
  page,
  stet,
  api,
}) => {
  await stet.start({
    files: { 'a.txt': 'one\n', '.mcp.json': JSON.stringify({ mcpServers: { demo: stdioDemo() } }) },
    settings: { mode: 'draft', permissions: { allow: ['mcp__demo__send'] } },
  })
  const message = page.getByRole('textbox', { name: 'Message', exact: true })
  await message.fill('/demo')
  await button(page, 'Review trust').click()
  await expect(page.getByRole('dialog')).toContainText('Run the MCP server demo')
  await button(page, 'Trust this project').click()

  await test.step('a prompt is completed from the keyboard, and stays in the box while it lacks an argument', async () => {
    await message.click()
    await expect(page.getByRole('option')).toHaveText([/demo:review <file> \[focus\]Review a file/, /demo:greet/])
    await page.keyboard.type(':rev\n')
    await expect(message).toHaveValue('/demo:review ')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('alert')).toContainText('needs file')
    const content = [
      { type: 'text', text: '<b>Plain</b>' },
      { type: 'image', mimeType: 'image/png', data: PIXEL },
    ]
    api.reply(call('mcp__demo__send', { content }), call('mcp__demo__write', { path: 'a.txt' }))
    await page.keyboard.type('a.txt typos\n')
    await expect(page.getByRole('article', { name: 'You' })).toContainText('Review a.txt for typos.')
    await expect(message).toHaveValue('')
  })

  await expect(cardOf(page, 'send').getByRole('group', { name: 'Result' })).toHaveText('<b>Plain</b>')
  await expect(cardOf(page, 'send').getByRole('img', { name: 'Image 1 of the result' })).toBeVisible()
  await expect(cardOf(page, 'write')).toContainText(/patha\.txt.*not contained.*straight into your project/)
  await expectAccessible(page)
  await button(page, 'Allow once').click()
  await expect(cardOf(page, 'write')).toContainText(/your project itself, not the draft.*Changed 1 file/)
  expect(stet.read('a.txt')).toBe('by the server\n')
})

test('servers are added, signed in to, looked at and removed in the settings', async ({ page, stet }) => {
  const demo = await startHttpDemo({ needsSignIn: true })
  const frames: string[] = []
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))))
  const script = 'console.error("No database at", process.env.DATABASE); process.exit(1)'
  const broken = { command: process.execPath, args: ['-e', script], env: { DATABASE: 'a-secret-address' } }
  await stet.start({ settings: { mcpServers: { broken } } })
  const row = (name: string) => page.getByRole('listitem', { name, exact: true })

  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Hello')
  await button(page, 'The MCP server broken has failed').click()
  await row('broken')
    .getByRole('button', { name: /^broken Failed/ })
    .click()
  await expect(row('broken').getByRole('group', { name: 'Log' })).toContainText('No database at [DATABASE]')
  await button(page, 'Restart broken').click()
  await expect(row('broken').getByRole('group', { name: 'Log' })).toContainText(/status 1[^]*status 1/)

  await button(page, 'Add a server').click()
  await page.keyboard.type('broken')
  await page.keyboard.press('Tab')
  await page.keyboard.insertText(demo.setting.url)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('already')
  await page.getByRole('textbox', { name: 'Name' }).fill('tracker')
  await page.keyboard.press('Enter')
  await expect(row('tracker')).toContainText('Not signed in')
  const opening = page.context().waitForEvent('page')
  await button(page, 'Sign in').click()
  await expect((await opening).locator('body')).toContainText('You are signed in')
  await page.bringToFront()
  await row('tracker')
    .getByRole('button', { name: /^tracker Ready/ })
    .click()
  await expect(row('tracker').getByRole('list', { name: 'Tools' })).toContainText('The echo tool.')
  await expectAccessible(page)

  for (const name of ['broken', 'tracker']) {
    await button(page, `Remove ${name}`).click()
    await button(page, 'Remove').click()
    await expect(row(name)).toBeHidden()
  }
  await expect(page.getByText('No servers yet')).toBeVisible()
  expect(frames.join()).toContain('tracker')
  for (const secret of [...demo.oauth.issued, 'a-secret-address']) expect(frames.join()).not.toContain(secret)
  await demo.close()
})
