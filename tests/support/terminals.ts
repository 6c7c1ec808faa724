import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { createTerminals } from '../../src/main/terminal/terminals'
import type { CoreEvent } from '../../src/shared/contract'
import { failOnReport, fixedSettings } from './fixtures'
import { writeFiles, type Files } from './scratch'
import { openTestWorkspace } from './workspace'

/** Terminals on a scratch project. Their shells get a home folder that holds only `dotfiles`. */
export async function openTestTerminals(options: { shell?: string; files?: Files; dotfiles?: Files } = {}) {
  const { root, home, workspace } = await openTestWorkspace(options.files)
  writeFiles(home, options.dotfiles ?? {})
  vi.stubEnv('HOME', home)
  vi.stubEnv('ZDOTDIR', undefined)
  vi.stubEnv('LANG', 'C.UTF-8')
  const events: CoreEvent[] = []
  const settings = fixedSettings({ shell: options.shell ?? 'bash' })
  const resources = join(import.meta.dirname, '../../resources')
  const publish = (event: CoreEvent) => void events.push(event)
  // Enter waits for the sweep however slow the machine is, so that causes never depend on its speed.
  const terminals = createTerminals({
    workspace,
    settings,
    resources,
    publish,
    report: failOnReport,
    enterHoldMs: 20_000,
  })
  onTestFinished(async () => {
    await terminals.close()
    vi.unstubAllEnvs()
  })

  async function openShell() {
    const tab = await terminals.openShell({ cols: 80, rows: 24 })
    const { screen } = tab.session
    const text = () => screen.read(0, screen.lastLine)
    const shows = (expected: string | RegExp) => expect.poll(text, { interval: 10 }).toMatch(expected)
    const atPrompt = () =>
      expect.poll(() => screen.read(screen.cursorLine, screen.cursorLine), { interval: 10 }).toMatch(/[$#%>]$/)
    const type = (keys: string) => tab.input(keys, false)
    /** In a shell with integration: runs a line to its end. */
    async function run(line: string) {
      const before = tab.lastCommand()
      await atPrompt()
      await type(`${line}\r`)
      const hasEnded = () => tab.lastCommand() !== before && tab.lastCommand().exitCode !== undefined
      await expect.poll(hasEnded, { interval: 10 }).toBe(true)
      return tab.lastCommand()
    }
    await atPrompt()
    return { tab, text, shows, atPrompt, type, run }
  }

  const timeline = () =>
    workspace
      .entriesAfter(0)
      .map(({ author, label, files }) => ({ author, label, paths: files.map(({ path }) => path) }))

  return { root, home, workspace, settings, terminals, events, openShell, timeline }
}
