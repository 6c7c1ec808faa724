import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createDiagnostics } from '../../../src/main/diagnostics/diagnostics'
import { createReviews } from '../../../src/main/review/reviews'
import type { Draft, DraftFile, FileContent } from '../../../src/main/review/types'
import { createWriteHooks } from '../../../src/main/permissions/write-hooks'
import { hashSync } from '../../../src/main/support/hash'
import { hunksIn } from '../../../src/shared/diff'
import type { Amendment, Decision, ProposalSummary } from '../../../src/shared/review'
import type { ReviewMode, Settings } from '../../../src/shared/settings-schema'
import { failOnReport, scratch } from '../../support/fixtures'
import { writeFiles, type Files } from '../../support/scratch'
import { reopenWorkspace } from '../../support/workspace'

export { numbered } from '../text/diff/arbitraries'

export const CONVERSATION = 'conversation'

export const decisionOf = (verdict: Decision['verdict'], rest: Partial<Decision> = {}): Decision => ({
  verdict,
  rejectedHunks: [],
  rejectedFiles: [],
  comments: [],
  ...rest,
})

const contentOf = (content: string | Uint8Array, mode?: number): FileContent => {
  const bytes = Buffer.from(content)
  return { bytes, hash: hashSync(bytes), mode }
}

/** What a file becomes: a content, null to delete it, a function of its text, or the path that it is moved from. */
type Edit = string | Buffer | null | ((text: string) => string) | { from: string }

export const openReviews = (files: Files, settings: Partial<Settings> = {}) => reopenReviews(scratch(files), settings)

/** Reviews on a real workspace, with stand-ins for the tools and the window. */
export async function reopenReviews(place: { root: string; home: string }, overrides: Partial<Settings> = {}) {
  const opened = await reopenWorkspace(place, { settings: overrides })
  const { root, workspace, settings } = opened
  const diagnostics = createDiagnostics({ root, settings, report: failOnReport })
  const hooks = createWriteHooks({ workspace, settings })
  const reviews = createReviews({ ...opened, diagnostics, hooks, report: failOnReport })
  async function close() {
    await reviews.close()
    await diagnostics.close()
    await opened.close()
  }
  onTestFinished(close)

  const desk = reviews.deskFor(CONVERSATION, () => settings.values.mode)
  const bytes = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null)
  const cards = () => reviews.list(CONVERSATION)
  const current = (card: { id: string }) => cards().find(({ id }) => id === card.id)!

  async function seen(path: string) {
    const [staged, onDisk] = [(await desk.staged()).get(path), bytes(path)]
    return staged === undefined ? onDisk && contentOf(onDisk, statSync(join(root, path)).mode & 0o7777) : staged
  }

  async function draft(edits: Record<string, Edit>, rest: Partial<Draft> = {}, encoding?: string): Promise<Draft> {
    const files: DraftFile[] = []
    for (const [path, edit] of Object.entries(edits)) {
      const before = await seen(path)
      if (edit && typeof edit === 'object' && 'from' in edit) {
        const moved = await seen(edit.from)
        files.push(
          { path: edit.from, before: moved, after: null },
          { path, movedFrom: edit.from, before, after: moved },
        )
      } else {
        const content = typeof edit === 'function' ? edit(before!.bytes.toString()) : edit
        files.push({ path, before, after: content === null ? null : contentOf(content, before?.mode), encoding })
      }
    }
    const cause = { author: 'agent', label: `Edit ${files[0].path}`, conversation: CONVERSATION } as const
    return { callId: crypto.randomUUID(), tool: 'Edit', files, cause, ...rest }
  }

  /** Resolves once the card exists. `outcome` is what the tool call gets. */
  async function propose(...input: Parameters<typeof draft>) {
    const [drafted, turn] = [await draft(...input), new AbortController()]
    const outcome = desk.propose(drafted, turn.signal)
    const find = () => cards().find(({ callId }) => callId === drafted.callId)
    await expect.poll(find, { interval: 1 }).toBeDefined()
    if (find()!.status !== 'waiting') await outcome
    return { ...find()!, outcome, stop: () => turn.abort() }
  }

  return {
    ...opened,
    close,
    reviews,
    diagnostics,
    desk,
    cards,
    current,
    draft,
    propose,
    bytes,
    call: async (...input: Parameters<typeof draft>) =>
      desk.propose(await draft(...input), new AbortController().signal),
    text: (path: string) => bytes(path)?.toString() ?? null,
    seen: async (path: string) => (await seen(path))?.bytes.toString() ?? null,
    setMode: (mode: ReviewMode) => void (settings.values.mode = mode),
    hunks: async ({ id }: { id: string }) => (await reviews.files(id)).files.flatMap(hunksIn).map((hunk) => hunk.id),
    accept: ({ id, revision }: ProposalSummary, rest?: Partial<Decision>) =>
      reviews.decide({ id, revision, decision: decisionOf('accept', rest) }),
    reject: ({ id, revision }: ProposalSummary, rest?: Partial<Decision>) =>
      reviews.decide({ id, revision, decision: decisionOf('reject', rest) }),
    amend: ({ id, revision }: ProposalSummary, amendment: Amendment) => reviews.amend({ id, revision, amendment }),
    batch: () => reviews.batch(CONVERSATION),
    async decideBatch(verdict: Decision['verdict'], rest?: Partial<Decision>, shown?: { revision: string }) {
      const { revision } = shown ?? (await reviews.batch(CONVERSATION))
      await reviews.decideBatch({ conversation: CONVERSATION, revision, decision: decisionOf(verdict, rest) })
    },
    /** Another program writes, and nobody has noticed yet. */
    write: (files: Files) => writeFiles(root, files),
  }
}

export const replacing = (from: string, to: string) => (text: string) => text.replace(from, to)
