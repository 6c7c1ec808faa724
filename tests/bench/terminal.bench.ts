import { monitorEventLoopDelay } from 'node:perf_hooks'
import { expect, test } from 'vitest'
import { openTestTerminals } from '../support/terminals'

const PATIENCE = { interval: 2, timeout: 300_000 }

/** How long the work takes, and the longest that it keeps the main thread from anything else. */
async function measure(work: () => Promise<unknown>) {
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  const turn = () => new Promise((resolve) => setTimeout(resolve, 2))
  stalls.enable()
  await turn()
  const start = performance.now()
  await work()
  const ms = Math.round(performance.now() - start)
  await turn()
  stalls.disable()
  return { ms, 'longest stall, ms': Math.round(stalls.max / 1e6) }
}

test.skipIf(process.platform === 'win32')('a terminal in the core, with no window', async () => {
  const { tab, type, atPrompt } = await (await openTestTerminals()).openShell()
  const { session } = tab
  const endsWith = (status: number) =>
    expect.poll(() => tab.info.running ?? tab.lastCommand().exitCode, PATIENCE).toBe(status)
  session.resize({ cols: 200, rows: 50 })

  const flood = await measure(async () => {
    await type(`yes ${'flood '.repeat(13)}| head -c 100000000; (exit 5)\r`)
    await endsWith(5)
  })

  await atPrompt()
  await type(`yes $'${'\\e[31mred word \\e[1;32mgreen word \\e[0m'.repeat(9)}'\r`)
  await expect.poll(() => session.screen.read(0, 0), PATIENCE).toContain('green word')
  const interrupt = await measure(async () => {
    await type('\x03')
    await endsWith(130)
  })

  const snapshot = await measure(async () => expect((await session.attach()).data).toContain('green word'))
  console.table({ 'print 100 MB': flood, 'Ctrl-C in a flood': interrupt, 'snapshot of a full scrollback': snapshot })
})
