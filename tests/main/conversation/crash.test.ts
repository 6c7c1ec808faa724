import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openCore, read, write } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { commitAll, git } from '../../support/git'
import { call, startScriptedApi, type ScriptedApi } from '../../support/scripted-api'
import { spawnStet } from '../../support/stet-process'

/** Runs a turn in a process of its own, kills that at the request which `script` gives, and opens what is left. */
async function afterCrash(script: (api: ScriptedApi, root: string) => Promise<unknown>) {
  const { root, home } = scratch({ 'a.txt': 'one\n' })
  const api = await startScriptedApi()
  onTestFinished(api.close)
  const moment = script(api, root)
  const { child, ended } = spawnStet(['run', '--project', root, '--mode', 'acceptEdits', 'The task'], {
    home,
    env: api.env,
  })
  await Promise.race([moment, ended.then(({ stderr }) => Promise.reject(new Error(stderr)))])
  child.kill('SIGKILL')
  await ended
  const core = await openCore({ root, home, api })
  return { ...core, ...core.chat(core.conversations.list()[0].id), api }
}

test('a turn that was killed in mid-call can be taken up, and the model hears how far each call got', async () => {
  const s = await afterCrash((api) => {
    api.reply(write('b.txt', 'b'), call('Agent', { description: 'Look', prompt: 'Look' }), write('c.txt', 'c'))
    api.reply(read('a.txt'))
    return api.reply('…').held().request
  })
  expect((await s.itemsOf('tool')).map(({ status }) => status)).toEqual(['done', 'error', 'error', 'done'])
  expect(await s.itemsOf('status')).toMatchObject([{ tone: 'error', canRetry: true }])

  await s.conversations.retry(s.id)
  expect(await s.idle()).toEqual({ outcome: 'done' })
  expect(s.api.requests.at(-1)!.results).toMatchObject([
    { isError: false },
    { isError: true, text: expect.stringContaining('interrupted') },
    { isError: true },
  ])
})

test("a worktree's work is put on a card after a crash, and the worktree is cleared away", async () => {
  const s = await afterCrash((api, root) => {
    commitAll(root)
    api.reply(call('Agent', { description: 'Write', prompt: 'Write', isolation: 'worktree' }))
    api.reply(write('half.txt', 'half'))
    return api.reply('…').held().request
  })
  await s.turn('Go on')
  expect(s.api.requests.at(-1)!.told).toMatch(/not applied, awaiting review/i)
  expect(existsSync(join(s.root, 'half.txt'))).toBe(false)
  expect(git(s.root, 'worktree', 'list').trim().split('\n')).toHaveLength(1)
  await s.decide('accept')
  expect(readFileSync(join(s.root, 'half.txt'), 'utf8')).toBe('half')
})
