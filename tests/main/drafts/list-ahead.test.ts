import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createDraftFolders } from '../../../src/main/drafts/draft-folders'
import { openDraftsThread } from '../../../src/main/drafts/drafts-thread'
import { readRulesOf } from '../../../src/main/permissions/path-rules'
import { failOnReport } from '../../support/fixtures'
import { writeFiles, type Files } from '../../support/scratch'
import { openTestWorkspace } from '../../support/workspace'
import { NONE, statesIn } from './helpers'

async function listAhead(files: Files) {
  const opened = await openTestWorkspace(files)
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const thread = openDraftsThread(opened.root, opened.home)
  thread.listAhead()
  return { ...opened, thread }
}

test('a listing that was begun ahead is judged by the rules, and serves only once', async () => {
  const opened = await listAhead({ a: 'a', '.env': 'secret' })
  const { root, settings } = opened
  const readRules = () => readRulesOf(settings.current())
  const folders = createDraftFolders({ ...opened, report: failOnReport, readRules })
  onTestFinished(folders.close)
  const copy = await folders.open('one', { states: NONE })
  expect([...statesIn(copy.root).keys()]).toEqual(['a'])
  writeFiles(root, { b: 'b' })
  await copy.update(NONE)
  expect(readFileSync(join(copy.root, 'b'), 'utf8')).toBe('b')
})

test('after a long wait it is not used', async () => {
  const { thread } = await listAhead({ a: 'a' })
  onTestFinished(thread.close)
  expect([thread.takeHeadStart(), thread.takeHeadStart()]).toEqual([true, false])
  thread.listAhead()
  vi.advanceTimersByTime(5000)
  expect(thread.takeHeadStart()).toBe(false)
})
