import { once } from 'node:events'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { spawnStet } from '../../../support/stet-process'
import { isWindows } from '../../../support/system'
import { setUp } from './harness'

const COUNT = 100
const FILES = Object.fromEntries(Array.from({ length: COUNT }, (_, index) => [`f${index}`, 'old\n']))
const FAULTS = JSON.stringify(join(import.meta.dirname, '../../workspace/faults.cjs'))
/** Staging a file has two moments, and putting it in place has one. */
const MOMENTS = { staging: 10, writing: 2 * COUNT + 10 }

async function setUpChanged() {
  const project = await setUp(FILES)
  await project.stet(['history'])

  /** The signal comes at that moment of the write, and again at each later one. */
  async function signalled(args: string[], signal: string, moment: number) {
    const env = { NODE_OPTIONS: `-r ${FAULTS}`, PROJECT: project.root, KILL_AT: String(moment), KILL_WITH: signal }
    const { child, ended } = spawnStet(args, project.options(env))
    const [[, endedBy], printed] = await Promise.all([once(child, 'exit'), ended])
    return { ...printed, endedBy, found: project.sh('cat f* | sort -u; ls -A | wc -l').split(/\s+/, 2) }
  }
  return { ...project, signalled }
}

// On Windows no program can send another a signal that it could catch.
describe.skipIf(isWindows)('a signal in the middle of a change', () => {
  test.each([
    ['SIGINT', 'rewind', 'writing', 'old', 'Done.'],
    ['SIGTERM', 'undo', 'writing', 'old', 'Done.'],
    ['SIGHUP', 'rewind', 'staging', 'new', 'Stopped. Nothing was changed.'],
  ] as const)('%s ends stet %s, while %s, with every file %s', async (signal, verb, phase, text, words) => {
    const { sh, stet, signalled } = await setUpChanged()
    sh('for f in f*; do echo new > $f; done')
    await stet(['history'])
    const { endedBy, found, stdout, stderr } = await signalled([verb, '1'], signal, MOMENTS[phase])
    expect([endedBy, found, stdout + stderr]).toEqual([signal, [text, String(COUNT)], expect.stringContaining(words)])
    expect((await stet(['history'])).stderr).toBe('')
  })

  test('lets an Apply finish, however often it comes', async () => {
    const { makeDraft, drafts, signalled } = await setUpChanged()
    const id = await makeDraft('for f in f*; do echo new > $f; done')
    const { found } = await signalled(['draft', 'apply', id], 'SIGINT', MOMENTS.writing)
    expect([found, await drafts()]).toEqual([['new', String(COUNT)], []])
  })
})

test('a kill in the middle of a change is told of by the next command, once', async () => {
  const { sh, stet, signalled } = await setUpChanged()
  sh('for f in f*; do echo new > $f; done')
  await stet(['history'])
  await signalled(['rewind', '1'], 'SIGKILL', MOMENTS.writing)
  expect((await stet(['draft', 'list'])).stderr).toMatch(/middle of "Rewind to before #1".*took it back, as #3/)
  expect([sh('cat f* | sort -u'), (await stet(['history'])).stderr]).toEqual(['new\n', ''])
})
