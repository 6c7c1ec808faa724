import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bash, openCore, read, startAgent, write } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { driveReview } from '../../support/review-driver'
import { call, startScriptedApi, type ScriptedApi } from '../../support/scripted-api'
import { runStet, spawnStet } from '../../support/stet-process'
import { isWindows, wasKilled } from '../../support/system'

/** Runs a turn in a process of its own, kills that at the request which `script` gives, and opens what is left. */
async function afterCrash(
  script: (api: ScriptedApi, root: string, home: string) => Promise<unknown>,
  mode = 'acceptEdits',
) {
  const { root, home } = scratch({ 'a.txt': 'one\n' })
  const api = await startScriptedApi()
  onTestFinished(api.close)
  const moment = script(api, root, home)
  const { child, ended } = spawnStet(['run', '--project', root, '--mode', mode, 'The task'], {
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

test("a sub-agent's draft is put on a card after a crash", async () => {
  const s = await afterCrash((api) => {
    api.reply(call('Agent', { description: 'Write', prompt: 'Write', isolation: 'worktree' }))
    api.reply(write('half.txt', 'half'))
    return api.reply('…').held().request
  })
  await s.turn('Go on')
  expect(s.api.requests.at(-1)!.told).toMatch(/not applied, awaiting review/i)
  expect(existsSync(join(s.root, 'half.txt'))).toBe(false)
  await s.decide('accept')
  expect(readFileSync(join(s.root, 'half.txt'), 'utf8')).toBe('half')
})

// On Windows a command outlives Stet.
test.skipIf(isWindows)('a draft outlives kill -9, with what a running command had written', async () => {
  const s = await afterCrash((api, _root, home) => {
    api.reply(write('b.txt', 'b\n'), bash('echo two >> a.txt; touch marker; sleep 600'))
    const hasMarker = () => readdirSync(home, { recursive: true }).some((path) => String(path).endsWith('marker'))
    return vi.waitUntil(hasMarker, { timeout: 30_000 })
  }, 'draft')
  const { drafts, recovered } = s.reviews.drafting
  await recovered
  expect(readdirSync(s.root)).toEqual(['a.txt'])
  const draft = driveReview(s.reviews, drafts.list()[0].id)
  expect((await draft.rows()).map(({ path }) => path)).toEqual(['a.txt', 'b.txt', 'marker'])

  s.api.reply(bash('cat a.txt b.txt; rm marker'))
  await s.turn('Go on')
  expect(s.api.requests.at(-1)!.results[0].text).toMatch(/^one\ntwo\nb\n/)
  await draft.decide('accept')
  expect([readdirSync(s.root), readFileSync(join(s.root, 'a.txt'), 'utf8')]).toEqual([['a.txt', 'b.txt'], 'one\ntwo\n'])
})

test.each([
  { last: '30.txt', written: 0, status: 'staged' },
  { last: '69.txt', written: 60, status: 'applied' },
])('kill -9 in an Apply of 60 files, just after $last, leaves them all $status', async ({ last, written, status }) => {
  const s = await startAgent({}, { mode: 'draft' })
  s.api.reply(...Array.from({ length: 60 }, (_, index) => write(`${index + 10}.txt`, 'x')))
  await s.turn()
  const [{ id }] = s.reviews.drafting.drafts.list()
  await s.close()

  const faults = JSON.stringify(join(import.meta.dirname, '../workspace/faults.cjs'))
  const env = { NODE_OPTIONS: `-r ${faults}`, KILL_ONCE_THERE: join(s.root, last) }
  expect(await runStet(['draft', 'apply', id, '--project', s.root], { home: s.home, env })).toSatisfy(wasKilled)
  const { reviews, chat } = await s.openAnother()
  expect(readdirSync(s.root)).toHaveLength(written)
  expect(reviews.cardsOf(s.id).map((card) => card.status)).toEqual(Array(60).fill(status))
  await chat(s.id).turn()
  expect(s.told().includes('applied your draft')).toBe(written > 0)
})
