import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createWriteHooks } from '../../../src/main/permissions/write-hooks'
import { bytesByHash } from '../../../src/main/history/file-content'
import type { Settings } from '../../../src/shared/settings-schema'
import { startAgent, write } from '../../support/conversations'
import { fixedSettings, scratch } from '../../support/fixtures'
import { isRunning, pidsIn } from '../../support/processes'
import { driveReview } from '../../support/review-driver'
import type { Files } from '../../support/scratch'
import { openTestWorkspace } from '../../support/workspace'
import { changeOf } from '../workspace/helpers'

const PRETTIER = join(import.meta.dirname, '../../../node_modules/prettier/bin/prettier.cjs')
const CAUSE = { author: 'agent', label: 'Edit', conversation: 'one' } as const

async function setUp(given: Partial<Settings['hooks']>, files?: Files) {
  const { root, workspace } = await openTestWorkspace(files)
  const settings = fixedSettings({ hooks: { beforeWrite: [], afterWrite: [], ...given } })
  return { root, workspace, hooks: createWriteHooks({ workspace, settings }) }
}

/** The arguments of `before`, for changes given as a path and its two texts. */
function proposing(...given: [string, string | null, string | null][]) {
  const all = given.map((change) => changeOf(...change))
  return [all.map(({ change }) => change), bytesByHash(...all.map(({ after }) => after))] as const
}

test('a hook sees the proposed text, and its failure refuses the write with its words', async () => {
  const { hooks } = await setUp({ beforeWrite: [{ command: '! grep -n debugger', files: '*.{js,ts}' }] })
  expect(await hooks.before(...proposing(['a.ts', 'debugger', 'fine'], ['a.md', null, 'debugger']))).toBeUndefined()
  const refusal = await hooks.before(...proposing(['deep/.b.ts', 'fine', 'fine\ndebugger\n']))
  expect(refusal).toMatch(/refused the change to deep\/\.b\.ts: .*exit status 1\.\n2:debugger$/)
})

test('a hook is told the kind of change', async () => {
  const { hooks } = await setUp({ beforeWrite: [{ command: 'echo "$STET_CHANGE [$(cat)]"; exit 1', files: 'src/**' }] })
  expect(await hooks.before(...proposing(['src/a', null, 'x']))).toMatch(/added \[x\]$/)
  expect(await hooks.before(...proposing(['src/a', 'x', '']))).toMatch(/modified \[\]$/)
  expect(await hooks.before(...proposing(['src/a', 'x', null]))).toMatch(/deleted \[\]$/)
  expect(await hooks.before(...proposing(['other/src/a', null, 'x']))).toBeUndefined()
})

test('a hook that hangs refuses the write', async () => {
  const { hooks } = await setUp({ beforeWrite: [{ command: 'sleep 600', timeoutSeconds: 0.1 }] })
  expect(await hooks.before(...proposing(['a', null, 'x']))).toMatch(/timed out after 0.1 s/)
})

test.skipIf(process.platform === 'win32')('a file name is data, whatever it holds', async () => {
  const name = `-a b'; touch one; "$(touch two)" \`touch three\`.txt`
  const afterWrite = [{ command: 'printf %s "$STET_PATH" > "$STET_FILE"' }]
  const { root, hooks } = await setUp({ afterWrite }, { [name]: '' })
  expect(await hooks.after([name], CAUSE)).toBeUndefined()
  expect(readdirSync(root)).toEqual([name])
  expect(readFileSync(join(root, name), 'utf8')).toBe(name)
})

test("Prettier's change is on the timeline, and its failure is reported", async () => {
  const command = `'${process.execPath}' '${PRETTIER}' --write "$STET_FILE"`
  const files = { 'good.js': 'let a  =  1', 'bad.js': 'let = = 1', 'other.css': 'a{b:c}' }
  const { root, workspace, hooks } = await setUp({ afterWrite: [{ command, files: '*.js' }] }, files)
  const failure = await hooks.after(['bad.js', 'good.js', 'other.css', 'deleted.js'], CAUSE)
  expect(failure).toMatch(/^bad\.js was written, but [^]*SyntaxError/)
  expect(failure).not.toContain('deleted.js')
  expect(readFileSync(join(root, 'good.js'), 'utf8')).toBe('let a = 1;\n')
  expect(workspace.entriesAfter(0)).toMatchObject([
    { author: 'command', label: `Hook: ${command}`, conversation: 'one', files: [{ path: 'good.js' }] },
  ])
})

test.runIf(process.platform === 'linux')("in a draft the project's hooks run contained, and only there", async () => {
  const outside = join(scratch().base, 'outside')
  const hooks = {
    beforeWrite: [{ command: `echo before >> hooks.log; touch '${outside}'; ! grep debugger`, files: '*.js' }],
    afterWrite: [{ command: `echo after >> hooks.log; sed -i 's/  */ /g' "$STET_FILE"`, files: '*.js' }],
  }
  const { api, turn, root, text, reviews } = await startAgent({ 'a.txt': '' }, { mode: 'draft', hooks })
  const ownHooks = JSON.stringify({ hooks: { afterWrite: [{ command: 'touch from-the-draft' }] } })
  api.reply(write('.stet/settings.json', ownHooks), write('refused.js', 'debugger\n'), write('a.js', 'let  a  =  1\n'))
  await turn()
  expect(api.requests[1].results.map(({ isError }) => isError)).toEqual([false, true, false])
  expect([readdirSync(root), existsSync(outside)]).toEqual([['a.txt'], false])

  const [{ id }] = reviews.drafting.drafts.list()
  await reviews.drafting.drafts.apply(id)
  expect(readdirSync(root)).toEqual(['.stet', 'a.js', 'a.txt', 'hooks.log'])
  expect([text('a.js'), text('hooks.log')]).toEqual(['let a = 1\n', 'before\nbefore\nafter\n'])
  expect(existsSync(outside)).toBe(false)
})

describe.skipIf(process.platform === 'win32').each(['beforeWrite', 'afterWrite'])(
  'Stop interrupts a hook: %s',
  (when) => {
    const hanging = { command: 'echo pid=$$ > started; exec sleep 600', timeoutSeconds: 600 }
    const hooks = { beforeWrite: [], afterWrite: [], [when]: [hanging, { command: 'touch next' }] }
    const written = when === 'afterWrite' ? ['a.txt'] : []

    test.each(['acceptEdits', 'review'] as const)('on the project, in the mode %s', async (mode) => {
      const { api, send, idle, card, id, root, text, reviews, conversations } = await startAgent({}, { mode, hooks })
      api.reply(write('a.txt', 'a\n'))
      await send('Go')
      const accepting =
        mode === 'review' && when === 'afterWrite' && driveReview(reviews, (await card()).review).decide('accept')
      const accepted = Promise.allSettled([accepting])
      await expect.poll(() => pidsIn(text('started'))).toHaveLength(1)
      await conversations.stop(id)
      await accepted
      expect(await idle()).toEqual({ outcome: 'stopped' })
      expect(pidsIn(text('started')).filter(isRunning)).toEqual([])
      expect(readdirSync(root)).toEqual([...written, 'started'])
    })

    test.runIf(process.platform === 'linux')('in a draft', async () => {
      const { api, send, idle, id, home, reviews, conversations } = await startAgent({}, { mode: 'draft', hooks })
      const { drafts } = reviews.drafting
      api.reply(write('a.txt', 'a\n'))
      await send('Go')
      await expect.poll(() => execFileSync('find', [home, '-name', 'started'], { encoding: 'utf8' })).not.toBe('')
      await conversations.stop(id)
      expect(await idle()).toEqual({ outcome: 'stopped' })
      const rows = await Promise.all(drafts.list().map((draft) => driveReview(reviews, draft.id).rows()))
      expect(rows.flat().map(({ path }) => path)).toEqual(when === 'afterWrite' ? ['a.txt', 'started'] : [])
    })
  },
)
