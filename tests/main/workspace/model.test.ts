import fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../../src/main/support/errors'
import { resolvePath } from '../../../src/main/workspace/paths'
import type { Workspace } from '../../../src/main/workspace/types'
import { openTestWorkspace, reopenWorkspace } from '../../support/workspace'
import { edit, numbered, rewind, survey, undo } from './helpers'
import { act, content, path, perform, type ValueOf } from './random-acts'

const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      is: fc.constant('edit'),
      files: fc.array(fc.tuple(path, fc.option(content)), { minLength: 1, maxLength: 3 }),
    }),
  },
  {
    weight: 8,
    arbitrary: fc.record({
      is: fc.constantFrom('command', 'outside'),
      acts: fc.array(act, { minLength: 1, maxLength: 4 }),
    }),
  },
  {
    weight: 5,
    arbitrary: fc.record({
      is: fc.constantFrom('rewind', 'rewindOne', 'undo'),
      picks: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      path,
    }),
  },
)

/** The model: what the disk was just before each entry, seen without any of Stet's code. */
async function play(workspace: Workspace, steps: ValueOf<typeof step>[]) {
  const { root } = workspace
  const before = new Map<number, ReturnType<typeof survey>>()
  let recorded = survey(workspace)

  /** Runs something that makes at most one entry, or is refused and changes nothing. */
  async function recording(work: () => Promise<unknown>) {
    const latest = workspace.latestEntryId()
    await work().catch((error) => {
      if (!(error instanceof UserError) || !/overlap|is a file|already|in the meantime/.test(error.message)) throw error
    })
    const now = survey(workspace)
    const hasChanged = JSON.stringify(now) !== JSON.stringify(recorded)
    expect(workspace.latestEntryId() - latest).toBe(hasChanged ? 1 : 0)
    if (hasChanged) before.set(latest + 1, recorded)
    recorded = now
  }

  for (const next of steps) {
    if (next.is === 'edit') {
      const isPlain = (at: string) =>
        resolvePath(root, at).path === at && !recorded[`/${Buffer.from(at).toString('latin1')}`]?.startsWith('folder')
      await recording(async () =>
        edit(workspace, Object.fromEntries(next.files.filter(([at]) => tolerating(() => isPlain(at))))),
      )
    } else if ('acts' in next) {
      const command =
        next.is === 'command' ? await workspace.startRecording({ author: 'command', label: 'run' }) : undefined
      for (const action of next.acts) perform(root, action)
      await recording(() => (command ? command.end() : workspace.sweep()))
    } else if (before.size > 0) {
      const entries = next.picks.map((pick) => ({ id: (pick % before.size) + 1 }))
      if (next.is === 'undo') await recording(() => undo(workspace, ...entries))
      else await recording(() => rewind(workspace, entries[0], next.is === 'rewindOne' ? [next.path] : undefined))
      if (next.is === 'rewind') expect(recorded).toEqual(before.get(entries[0].id))
    }
  }
  await recording(() => workspace.sweep())
  return before
}

/** A loop of links is no path to edit. */
function tolerating(check: () => boolean) {
  try {
    return check()
  } catch {
    return false
  }
}

test('after any mix of work, every recorded state can be reached again byte for byte', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
      const opened = await openTestWorkspace({ 'a/a': numbered(30), b: numbered(30) })
      const before = await play(opened.workspace, steps)
      await opened.close()

      const { workspace, close } = await reopenWorkspace(opened)
      for (const [id, state] of before) {
        await rewind(workspace, { id })
        expect(survey(workspace), `before #${id}`).toEqual(state)
      }
      await close()
    }),
    { numRuns: Number(process.env.STET_MODEL_RUNS ?? 8), endOnFailure: true },
  )
}, 600_000)
