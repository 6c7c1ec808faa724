import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { z } from 'zod'
import { createDiagnostics } from '../../../src/main/diagnostics/diagnostics'
import { createReviews } from '../../../src/main/review/reviews'
import { createWriteHooks } from '../../../src/main/permissions/write-hooks'
import { SavedOutputs } from '../../../src/main/tools/commands/saved-outputs'
import { fileTools } from '../../../src/main/tools/file-tools'
import { createReads } from '../../../src/main/tools/reads/reads'
import { runCalls } from '../../../src/main/tools/run-calls'
import type { Tool } from '../../../src/main/tools/types'
import { failOnReport } from '../../support/fixtures'
import { driveReview } from '../../support/review-driver'
import { writeFiles, type Files } from '../../support/scratch'
import { openTestWorkspace } from '../../support/workspace'

export const read = (file_path, more = {}) => ({ name: 'Read', input: { file_path, ...more } })
export const write = (file_path, content) => ({ name: 'Write', input: { file_path, content } })
export const remove = (file_path) => ({ name: 'Delete', input: { file_path } })
export const move = (from, to) => ({ name: 'Move', input: { from, to } })
export const edit = (file_path, old_string, new_string, more = {}) => ({
  name: 'Edit',
  input: { file_path, old_string, new_string, ...more },
})
export const command = { name: 'Command', input: {} }

const commandTool: Tool = {
  name: 'Command',
  kind: 'command',
  description: '',
  input: z.object({}),
  needs: () => ({}),
  run: async () => ({ content: 'ran' }),
}

/** The file tools on a scratch project, with the real review and queue behind them. */
export async function agentAtWork(
  files: Files = {},
  { mode = 'acceptEdits', settings: overrides = {}, tools = [] } = {},
) {
  const { root, store, workspace, settings, publish } = await openTestWorkspace(
    {},
    { settings: overrides, baselined: false },
  )
  writeFiles(root, files)
  const report = failOnReport
  const diagnostics = createDiagnostics({ root, settings, report })
  const hooks = createWriteHooks({ workspace, settings })
  const reviews = createReviews({ store, workspace, settings, diagnostics, hooks, publish, report })
  onTestFinished(async () => {
    await reviews.close()
    await diagnostics.close()
  })

  const review = reviews.forConversation('c', () => mode)
  const turn = { conversation: 'c' }
  const folder =
    mode === 'draft'
      ? await reviews.drafting.turns.inDraft('c', { ...turn, author: 'agent', label: 'Draft' }, {})
      : reviews.drafting.projectTurns.enter('c', review, undefined)
  onTestFinished(folder.leave)
  const reads = createReads(settings)
  const stop = new AbortController()
  const outside = { asked: [], verdict: { allowed: true } }
  const permissions = { allowOutsideRead: async ({ path }) => (outside.asked.push(path), outside.verdict) }
  const context = {
    workspace,
    settings,
    folder,
    permissions,
    outputs: new SavedOutputs(store.folder),
    reads,
    turn,
    signal: stop.signal,
    report,
    touched() {},
    isPlanning: () => false,
  }
  const listener = { progress() {}, finished() {} }
  let count = 0
  const reply = (...calls) =>
    runCalls(
      calls.map((call) => ({ id: `call-${++count}`, ...call })),
      [...fileTools, commandTool, ...tools],
      context,
      listener,
    )

  return {
    root,
    settings,
    reads,
    folder,
    reviews,
    stop,
    outside,
    reply,
    /** Makes each call in a reply of its own, and gives the last result. */
    async call(...calls) {
      let result
      for (const call of calls) [result] = await reply(call)
      return result
    },
    bytes: (path) => readFileSync(join(root, path)),
    text: (path) => readFileSync(join(root, path), 'utf8'),
    change: (changed: Files) => writeFiles(root, changed),
    /** The next card that waits. */
    async card() {
      for (;;) {
        const changed = new Promise((resolve) => reviews.onChange(resolve))
        const card = reviews.cardsOf('c').find(({ status }) => status === 'waiting')
        if (card) return card
        await changed
      }
    },
    decide: ({ review }, verdict, reason?) => driveReview(reviews, review).decide(verdict, { reason }),
  }
}
