import { delimiter, join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { bash, edit, read, startAgent, write } from '../../support/conversations'
import { openReviews } from '../review/harness'
import { driveReview } from '../../support/review-driver'
import { numbered } from '../../support/numbered'

const INSTALLED = join(import.meta.dirname, '../../../node_modules/.bin')

const TSCONFIG = '{ "compilerOptions": { "lib": ["es5"], "types": [] } }'
const onUnix = test.skipIf(process.platform === 'win32')

beforeEach(() => {
  vi.stubEnv('PATH', [INSTALLED, process.env.PATH].join(delimiter))
  return () => void vi.unstubAllEnvs()
})

// One test, since the server takes longer to start than to answer all of it.
onUnix('the TypeScript server can be believed on cards', async () => {
  const spacer = `/*\n${numbered(10)}*/\n`
  const agent = await startAgent(
    {
      'tsconfig.json': TSCONFIG,
      'a.ts': "export const a: number = 'x'\n",
      'lib.ts': `export const one = 1\n${spacer}export const two = 2\n`,
      'user.ts': "import { one } from './lib'\nexport const old: string = 1\nexport const sum = one + 1\n",
      'secret.ts': "export { one } from './lib'\n",
    },
    { mode: 'review', permissions: { allow: ['Bash'], deny: ['Read(secret.ts)'] } },
  )
  const { api, send, idle, put, workspace, reviews } = agent
  const card = async () => driveReview(reviews, (await agent.card()).review)
  async function toldAfter(calls: Parameters<typeof api.reply>, review: () => Promise<void>) {
    api.reply(...calls)
    const next = api.reply('Done.')
    await send('Go')
    await review()
    await idle()
    return (await next.request).told
  }
  async function lookAndAccept(path: string, problems: object) {
    const waiting = await card()
    expect(await waiting.problems(path)).toMatchObject(problems)
    await waiting.decide('accept')
  }
  api.reply(read('a.ts'), read('lib.ts'))
  await agent.turn()

  const swapped = await toldAfter([edit('a.ts', "'x'", "1\nexport const b: number = 'two'")], () =>
    lookAndAccept('a.ts', { introduced: [{ line: 2 }], fixed: [{ line: 1 }] }),
  )
  expect(swapped).toContain("a.ts:2: Type 'string' is not assignable")

  const imported = await toldAfter(
    [
      edit('a.ts', "export const b: number = 'two'", "export * from './sub/new'"),
      write('sub/new.ts', 'export const n: string = 1\n'),
    ],
    async () => {
      await lookAndAccept('a.ts', { introduced: [{ message: expect.stringContaining('./sub/new') }] })
      await lookAndAccept('sub/new.ts', { introduced: [{ line: 1 }] })
    },
  )
  expect(imported.match(/new error.*/g)).toEqual(['new error with your change to sub/new.ts:'])

  const madeByCommand = await toldAfter(
    [edit('a.ts', './sub/new', './made'), bash('echo "export {}" > made.ts')],
    async () => {
      await lookAndAccept('a.ts', { introduced: [{ line: 2 }] })
    },
  )
  expect(madeByCommand).not.toContain('new error')

  const changedUnder = await toldAfter([edit('a.ts', "* from './made'", "{ late } from './made'")], async () => {
    const waiting = await card()
    expect(await waiting.problems('a.ts')).toMatchObject({ introduced: [{ line: 2 }] })
    put({ 'made.ts': 'export const late = 1\n' })
    await workspace.sweep()
    await waiting.decide('reject')
  })
  expect(changedUnder).not.toContain('new error')

  const renamed = `export const first = 1\n${spacer}export const two: string = 2\n`
  const elsewhere = await toldAfter([write('lib.ts', renamed)], async () => {
    const waiting = await card()
    expect(await waiting.problems('lib.ts')).toMatchObject({ introduced: [{ line: 14 }] })
    await waiting.chooseHunk('lib.ts', 1)
    expect(await waiting.problems('lib.ts')).toMatchObject({ introduced: [] })
    expect(await waiting.elsewhere()).toMatchObject({
      errors: [{ path: 'secret.ts' }, { path: 'user.ts', line: 1 }],
    })
    await waiting.decide('accept')
  })
  expect(elsewhere.match(/finds \d+ new error.*/g)).toEqual(['finds 1 new error that your changes cause in user.ts:'])
})

onUnix('an import of a file that comes on the same card is found', async () => {
  const sandbox = { hosts: [], read: [join(INSTALLED, '..')], write: [] }
  const bench = await openReviews({ 'tsconfig.json': TSCONFIG, 'a.ts': '' }, { sandbox })
  const card = await bench.propose({ 'a.ts': "export * from './sub/new'\n", 'sub/new.ts': 'export {}\n' })
  expect(await bench.of(card).problems('a.ts')).toMatchObject({ state: 'checked', introduced: [] })
})
