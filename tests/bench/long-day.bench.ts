import { readdirSync, readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { openCoreSocket } from '../support/core-socket'
import { scratch } from '../support/fixtures'
import { writeFiles } from '../support/scratch'
import { call, startScriptedApi } from '../support/scripted-api'
import { serveStet } from '../support/stet-process'
import { edit } from '../support/tool-calls'

const CONVERSATIONS = 200
const SAMPLE_EVERY = 25
const LONG_FILE = `count 0\n${'a line that only takes up room in this file\n'.repeat(20_000)}`

test.runIf(process.platform === 'linux')('memory over a long day', async () => {
  const { root, home } = scratch({ 'long.txt': LONG_FILE })
  writeFiles(home, {
    'settings.json': JSON.stringify({ mode: 'acceptEdits', commands: 'ask', permissions: { allow: ['Bash'] } }),
  })
  const api = await startScriptedApi()
  const { url, child, stop } = await serveStet(['serve', root], { home, env: api.env })
  onTestFinished(async () => void (await Promise.all([stop(), api.close()])))
  const { host, origin, search } = new URL(url)
  const socket = await openCoreSocket(`ws://${host}/socket${search}`, origin)
  async function ask<Value>(name: string, input: object = {}) {
    const reply = await socket.call(name, input)
    if (!reply.ok) throw new Error(reply.message)
    return reply.value as Value
  }
  async function isQuiet() {
    const [latest] = await ask<{ activity: { kind: string } }[]>('conversation.list')
    const terminals = await ask<{ exitCode?: number }[]>('terminal.list')
    return latest.activity.kind === 'idle' && terminals.length > 0 && terminals.every(({ exitCode }) => exitCode === 0)
  }

  const rows: Record<number, object> = {}
  for (let count = 1; count <= CONVERSATIONS; count++) {
    api.reply(call('Read', { file_path: 'long.txt', limit: 5 }))
    api.reply(edit('long.txt', `count ${count - 1}`, `count ${count}`))
    api.reply(call('Bash', { command: 'seq 5000', run_in_background: true }))
    const { id } = await ask<{ id: string }>('conversation.create')
    await ask('conversation.send', { id, prompt: { text: 'Go', images: [] } })
    await expect.poll(isQuiet, { interval: 100 }).toBe(true)
    if (count % SAMPLE_EVERY !== 0) continue
    const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1])
    rows[count] = {
      'resident MB': Math.round(kilobytes / 1000),
      'open files': readdirSync(`/proc/${child.pid}/fd`).length,
    }
  }
  console.table(rows)
  expect(readFileSync(`${root}/long.txt`, 'utf8')).toMatch(`count ${CONVERSATIONS}\n`)
})
