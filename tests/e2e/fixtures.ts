import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { readOptional } from '../../src/main/support/read-optional'
import type { SettingsFile } from '../../src/shared/settings-schema'
import { makeScratch, writeFiles, type Files } from '../support/scratch'
import { startScriptedApi, type ScriptedApi } from '../support/scripted-api'
import { serveStet, type Environment } from '../support/stet-process'

export { expect }
export { call, thinking } from '../support/scripted-api'

interface StartOptions {
  files?: Files
  /** The person's own settings. */
  settings?: SettingsFile
  env?: Environment
  /** False starts on the first screen. */
  openProject?: boolean
}

export async function sendPrompt(page: Page, text: string) {
  const box = page
    .getByRole('textbox', { name: 'Message', exact: true })
    .or(page.getByRole('combobox', { name: 'Message', exact: true }))
  await box.fill(text)
  await box.press('Enter')
}

/** Types a line into the terminal that is showing. */
export async function runInTerminal(page: Page, line: string) {
  await page.locator('.xterm:visible').click()
  await page.keyboard.insertText(line)
  await page.keyboard.press('Enter')
}

/** Checks the page as it stands with axe, and its contrast in dark too. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'], ...(colorScheme === 'dark' && { runOnly: ['color-contrast'] }) })
      .analyze()
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
    expect(found, `in ${colorScheme}`).toEqual([])
  }
}

function createStet(page: Page, api: ScriptedApi) {
  const { root, home, base, remove } = makeScratch()
  let server: Awaited<ReturnType<typeof serveStet>> | undefined
  let options: StartOptions = {}

  async function listen(...flags: string[]) {
    const args = options.openProject === false ? ['serve', '--no-project'] : ['serve', root]
    server = await serveStet([...args, ...flags], { home, cwd: base, env: { ...api.env, ...options.env } })
    return server.url
  }
  const serve = async () => page.goto(await listen())

  return {
    root,
    home,
    /** The running `stet serve`. */
    server: () => server!,
    /** Lays out the project, starts the web host against the scripted API and opens its page. */
    async start(given: StartOptions = {}) {
      options = given
      writeFiles(root, options.files ?? {})
      if (options.settings) writeFileSync(join(home, 'settings.json'), JSON.stringify(options.settings))
      await serve()
    },
    async restart(signal?: NodeJS.Signals) {
      await server?.stop(signal)
      await serve()
    },
    /** Starts a stopped server where the page last had it, and leaves the page as it is. */
    serveAgainOnPort: () => listen('--port', new URL(page.url()).port),
    send: (text: string) => sendPrompt(page, text),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    /** What the core has stored of the window's preferences so far. */
    preferences: () => readOptional(join(home, 'preferences.json'))?.toString() ?? '',
    bytes: (path: string) => readFileSync(join(root, path)),
    /** Changes files as another program would. */
    write: (files: Files) => writeFiles(root, files),
    async close() {
      await server?.stop()
      remove()
    },
  }
}

export type Stet = ReturnType<typeof createStet>

/** A test also fails when the page throws, or when the API has to refuse a request. */
export const test = base.extend<{ api: ScriptedApi; stet: Stet }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  api: async ({}, use) => {
    const api = await startScriptedApi()
    await use(api)
    await api.close()
    expect(api.refusals).toEqual([])
  },
  stet: async ({ page, api }, use) => {
    const faults: string[] = []
    page.on('pageerror', (error) => faults.push(error.stack || `${error.name}: ${error.message}`))
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()))
    const stet = createStet(page, api)
    await use(stet)
    // What the page is still loading fails once its server has gone.
    page.removeAllListeners('pageerror')
    await stet.close()
    expect(faults).toEqual([])
  },
})
