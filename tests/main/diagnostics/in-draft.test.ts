import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import type { Settings } from '../../../src/shared/settings-schema'
import { bash, edit, read, startAgent, write } from '../../support/conversations'
import { scratch } from '../../support/fixtures'
import { driveReview } from '../../support/review-driver'
import type { Files } from '../../support/scratch'
import { call } from '../../support/scripted-api'
import { toyServer } from './toy'

const REPOSITORY = join(import.meta.dirname, '../../..')
const SLOW = { timeout: 120_000 }
const isLinux = process.platform === 'linux'

const TYPESCRIPT_PROJECT = {
  '.gitignore': 'node_modules\n',
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
  'node_modules/lent/index.d.ts': 'export const lent: number\n',
  'lib.ts': 'export const one = 1\n',
  'gone.ts': 'export const gone = 1\n',
  'user.ts': "import { one } from './lib'\nexport const old: string = 1\nexport const two = one + 1\n",
  'other.ts': "export { gone } from './gone'\n",
}

async function start(files: Files, settings: Partial<Settings> = {}, row = '') {
  vi.stubEnv('STET_SANDBOX', row)
  vi.stubEnv('PATH', [join(REPOSITORY, 'node_modules/.bin'), process.env.PATH].join(delimiter))
  onTestFinished(() => void vi.unstubAllEnvs())
  const sandbox = { hosts: [], read: [REPOSITORY], write: [] }
  const agent = await startAgent(files, { mode: 'draft', sandbox, ...settings })
  const { drafts } = agent.reviews.drafting
  const draft = () => driveReview(agent.reviews, drafts.list()[0].id)
  return {
    ...agent,
    draft,
    elsewhere: () => draft().elsewhere(),
    allTold: () => agent.api.requests.map(({ told }) => told).join('\n'),
  }
}

async function startWithToy(files: Files, manner: Parameters<typeof toyServer>[0] = 'pull', row?: string) {
  const { languageServers, events, log } = toyServer(manner)
  const sandbox = { hosts: [], read: [REPOSITORY], write: [join(log, '..')] }
  return { ...(await start(files, { languageServers, sandbox }, row)), events }
}

// Each start of this server takes a second or more, so a test asks all that it can of one.
describe.skipIf(process.platform === 'win32')('with the TypeScript server', SLOW, () => {
  const LENT = "import { lent } from 'lent'\nexport const first: string = lent\n"
  const WRONG_TYPE = "Type 'number' is not assignable to type 'string'."

  test('what a tool or a command breaks is told, and follows what is mended and what is kept', async () => {
    const { api, turn, allTold, draft, elsewhere, root } = await start(TYPESCRIPT_PROJECT)
    const install = 'mkdir node_modules/fresh && echo "export const fresh: number" > node_modules/fresh/index.d.ts'
    api.reply(read('lib.ts'))
    api.reply(bash(`rm gone.ts && ${install}`), write('lib.ts', `${LENT}export { fresh } from 'fresh'\n`))
    api.reply('Finished.')
    api.reply(edit('lib.ts', '{ fresh }', '{ fresh as one }'))
    await turn()

    expect(
      allTold()
        .match(/^\w+\.ts:\d+: .*/gm)
        ?.sort(),
    ).toEqual([
      `lib.ts:2: ${WRONG_TYPE}`,
      expect.stringContaining("other.ts:1: Cannot find module './gone'"),
      expect.stringMatching(/user.ts:1: .* no exported member 'one'/),
    ])
    expect(allTold()).toContain('1 new error that your changes cause in user.ts:')
    expect(await draft().problems('lib.ts')).toMatchObject({ state: 'checked', introduced: [{ line: 2 }] })
    expect(await elsewhere()).toMatchObject({ errors: [{ path: 'other.ts' }], checkedCount: 2, fileCount: 2 })

    await draft().choose('gone.ts', { kind: 'file', keep: false })
    expect(await elsewhere()).toEqual({ errors: [], checkedCount: 3, fileCount: 3 })
    expect(existsSync(join(root, 'gone.ts'))).toBe(true)
  })

  // With errors only in a new file, no second server has to look at the project without the draft.
  test.each(isLinux ? ['own-path', 'none'] : ['none'])('it sees the draft and what is lent: %s', async (row) => {
    const { 'tsconfig.json': config, 'node_modules/lent/index.d.ts': types } = TYPESCRIPT_PROJECT
    const files = { '.gitignore': 'node_modules\n', 'tsconfig.json': config, 'node_modules/lent/index.d.ts': types }
    const { api, turn, allTold, root } = await start(files, {}, row)
    const mark = join(root, 'ran')
    const ownTypeScript = [
      write('node_modules/typescript/package.json', '{ "name": "typescript", "version": "5.9.0" }'),
      write('node_modules/typescript/lib/tsserver.js', `require('fs').writeFileSync(${JSON.stringify(mark)}, '')`),
    ]
    api.reply(...(row === 'none' ? ownTypeScript : []), write('lib.ts', LENT), write('b.ts', "export * from './lib'\n"))
    await turn()
    expect(allTold().match(/^\w+\.ts:\d+: .*/gm)).toEqual([`lib.ts:2: ${WRONG_TYPE}`])
    // With no sandbox, a TypeScript that the draft supplies is not run.
    expect(existsSync(mark)).toBe(false)
  })
})

describe.skipIf(process.platform === 'win32')('with a server from the settings', SLOW, () => {
  test.each(['', 'none'])('the model is sent back once, and for new errors only: "%s"', async (row) => {
    const { api, turn, told, draft } = await startWithToy({ 'a.toy': 'bad before\n' }, row ? 'pull' : 'versions', row)
    api.reply(bash('echo bad one >> a.toy'))
    api.reply('Finished.')
    const sentBack = api.reply(bash('echo bad two >> a.toy'))
    api.reply('Finished again.')
    await turn()

    expect((await sentBack.request).told).toMatch(/1 new error with your change to a.toy:\na.toy:2: bad one[^]*mend/)
    expect([api.requests.length, told().includes('new error')]).toEqual([4, false])
    expect(await draft().problems('a.toy')).toMatchObject({ introduced: [{ line: 2 }, { line: 3 }] })
  })

  test('errors that are ready come with a tool result, and are not told again', async () => {
    const { api, send, idle, draft } = await startWithToy({})
    api.reply(write('a.toy', 'bad\n'))
    const next = api.reply(read('a.toy')).held()
    const last = api.reply('It stays.')
    await send('Go')
    await next.request
    await draft().problems('a.toy')
    next.release()
    await idle()
    expect((await last.request).told).toContain('a.toy:1: bad')
    expect(api.requests).toHaveLength(3)
  })

  test('an error that was mended meanwhile is not told', async () => {
    const { api, send, idle, draft, allTold } = await startWithToy({})
    api.reply(write('a.toy', 'bad\n'))
    const mend = api.reply(edit('a.toy', 'bad', 'fine')).held()
    await send('Go')
    await mend.request
    expect(await draft().problems('a.toy')).toMatchObject({ introduced: [{ line: 1 }] })
    mend.release()
    await idle()
    expect(allTold()).not.toContain('new error')
  })

  test('a turn that changes no covered file starts no server', async () => {
    const { api, turn, events } = await startWithToy({ 'a.toy': 'bad\n' })
    api.reply(write('a.txt', 'bad\n'), bash('cat a.toy'))
    await turn()
    expect(events()).toEqual([])
  })

  test('Stop ends the wait for a silent server', async () => {
    const { api, send, events, conversations, id, summary } = await startWithToy({}, 'silent')
    api.reply(write('a.toy', 'bad\n'))
    await send('Go')
    await expect.poll(events, { timeout: 20_000 }).toContainEqual(expect.objectContaining({ method: 'didOpen' }))
    expect(summary().activity.kind).toBe('working')
    await conversations.stop(id)
    expect([summary().activity.kind, api.requests.length]).toEqual(['idle', 2])
  })

  test('a server that crashes is not "no problems"', async () => {
    const { api, turn, draft, elsewhere } = await startWithToy({ 'b.toy': 'fine\n' })
    api.reply(write('a.toy', 'crash\n'))
    await turn()
    expect(await draft().problems('a.toy')).toMatchObject({ reason: expect.stringContaining('stopped unexpectedly') })
    expect(await elsewhere()).toEqual({ errors: [], checkedCount: 0, fileCount: 1 })
  })

  test.runIf(isLinux)('a server cannot write in the draft or the project', async () => {
    const { api, turn, draft, root, allTold } = await startWithToy({ 'b.toy': '' })
    api.reply(write('a.toy', 'bad, and litter\n'))
    api.reply('Finished.')
    api.reply(bash('true'))
    await turn()
    expect(allTold()).toContain('a.toy:1: bad')
    expect((await draft().rows()).map(({ path }) => path)).toEqual(['a.toy'])
    expect(readdirSync(root)).toEqual(['b.toy'])
  })

  test("a sub-agent hears of its own draft's errors, and not of its parent's", async () => {
    const { api, turn } = await startWithToy({})
    api.reply(write('parent.toy', 'bad of the parent\n'))
    api.reply(call('Agent', { description: 'Write', prompt: 'Write it', isolation: 'worktree' }))
    api.reply(write('child.toy', 'bad of the child\n'))
    api.reply('Written.')
    const sentBack = api.reply('It stays.')
    await turn()
    const { told } = await sentBack.request
    expect(told).toContain('child.toy:1: bad of the child')
    expect(told).not.toContain('parent.toy')
  })
})

test.runIf(isLinux)('a server that the sandbox cannot see is named with the cure', SLOW, async () => {
  const program = join(scratch().base, 'unseen')
  writeFileSync(program, '#!/bin/sh\n', { mode: 0o755 })
  const languageServers = [{ name: 'unseen', command: [program], languages: { '.toy': 'toy' } }]
  const { api, turn, draft } = await start({}, { languageServers })
  api.reply(write('a.toy', 'new\n'))
  await turn()
  expect(await draft().problems('a.toy')).toEqual({
    state: 'unavailable',
    reason: expect.stringMatching(/^The sandbox cannot see unseen .* sandbox\.read/),
  })
})
