import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { chromium, type Page } from '@playwright/test'
import { expect, onTestFinished } from 'vitest'
import type { SettingsFile } from '../../../src/shared/settings-schema'
import { browserOptions } from '../../e2e/support/browser'
import { startScriptedApi } from '../../support/scripted-api'
import { serveStet } from '../../support/stet-process'

const PROBE = new URL('stall-probe.mjs', import.meta.url).href

/** In milliseconds. `own` leaves out the time in which other programs had the cores. */
interface Longest {
  wall: number
  own: number
}

/** Starts timing the tasks of the window's main thread, and gives the function that stops. */
async function watchWindow(page: Page, profile: string | undefined) {
  const browser = page.context().browser()!
  const devtools = await page.context().newCDPSession(page)
  if (profile) await devtools.send('Profiler.enable').then(() => devtools.send('Profiler.start'))
  await browser.startTracing(page, { categories: ['toplevel'] })

  return async (): Promise<Longest> => {
    const { traceEvents } = JSON.parse((await browser.stopTracing()).toString())
    if (profile) writeFileSync(profile, JSON.stringify((await devtools.send('Profiler.stop')).profile))
    await devtools.detach()
    const threadOf = ({ pid, tid }) => `${pid} ${tid}`
    const mainThreads = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf))
    const tasks = traceEvents.filter((event) => event.dur && mainThreads.has(threadOf(event)))
    expect(tasks.length).toBeGreaterThan(0)
    const longest = (field: string) => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000
    return { wall: longest('dur'), own: longest('tdur') }
  }
}

/** Serves a project to a page in Chromium until the test ends, and then prints what was measured. */
export async function openMeasuredApp({ root, home }: { root: string; home: string }, settings: SettingsFile = {}) {
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
  const api = await startScriptedApi()
  const server = await serveStet(['serve', root], { home, env: { ...api.env, NODE_OPTIONS: `--import=${PROBE}` } })
  const browser = await chromium.launch(browserOptions())
  const results: Record<string, Record<string, number>> = {}
  onTestFinished(async () => {
    await browser.close()
    await server.stop()
    await api.close()
    if (Object.keys(results).length > 0) console.table(results)
  })

  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
  page.setDefaultTimeout(180_000)
  await page.goto(server.url)
  await page.getByLabel('Message', { exact: true }).waitFor()
  const probe = `http://127.0.0.1:${/Stall probe on port (\d+)/.exec(server.printed.stderr)![1]}`

  async function measure(step: string, work: () => Promise<unknown>) {
    const folder = process.env.STET_BENCH_PROFILES
    if (folder) mkdirSync(folder, { recursive: true })
    const profile = folder && resolve(folder, step.replaceAll(/\W+/g, '-'))
    const stopWindow = await watchWindow(page, profile && `${profile}.window.cpuprofile`)
    await fetch(`${probe}/start?${new URLSearchParams(profile ? { profile: `${profile}.core.cpuprofile` } : {})}`)
    await work()
    await page.evaluate(() => new Promise((done) => requestIdleCallback(done, { timeout: 5000 })))
    const core = (await (await fetch(`${probe}/stop`)).json()) as Longest
    const window = await stopWindow()
    results[step] = {
      'window, ms': Math.round(window.wall),
      'of it on a core': Math.round(window.own),
      'main process, ms': Math.round(core.wall),
      'of it not queued': Math.round(core.own),
    }
  }

  /** The processor time that the core and all of the browser's processes have used so far. */
  async function cpuMs() {
    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo')
    const { user, system } = await (await fetch(`${probe}/cpu`)).json()
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, (user + system) / 1000)
  }

  return { page, api, measure, cpuMs, url: server.url }
}
