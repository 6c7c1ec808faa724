import { setTimeout as delay } from 'node:timers/promises'
import pLimit from 'p-limit'
import { detectSandbox } from '../sandbox/detect'
import type { Access, Sandbox } from '../sandbox/types'
import { allEnded } from '../support/all-ended'
import { UserError, type Report } from '../support/errors'
import { ClosedError } from '../workspace/queue/queue'
import type { Workspace } from '../workspace/types'
import type { CopySummary } from './copy/copy'
import { makeWay, openCopySandbox } from './copy-sandbox'
import { DraftPaths } from './draft-paths'
import type { RunJob } from './drafts-thread'
import { layoutOf } from './layout'
import type { ProjectLooker } from './project-looker'
import type { Claim } from './registry'
import type { Collected, DraftCopy, DraftStates, OpenOptions, UpdateOptions } from './types'

export interface CopyServices {
  workspace: Workspace
  run: RunJob
  looker: ProjectLooker
  report: Report
  home: string
  resources?: string[]
}

const PROGRESS_MS = 100
/** Tidying waits for a pause this long, so that no edit or command queues behind it. */
const PAUSE_MS = 250

/** Brings a claimed folder up to date. Its `close` only ends the work in it: the claim stays the caller's. */
export async function openDraftCopy(
  { workspace, run, looker, report, home, resources }: CopyServices,
  { folder, holder, wasOwn }: Claim & { wasOwn: boolean },
  draftId: string,
  options: OpenOptions,
): Promise<DraftCopy> {
  const { root, layers } = layoutOf(folder)
  const oneAtATime = pLimit(1)
  let isClosed = false
  let turns = 0
  let latest: object | undefined
  let moving: Promise<void> | undefined

  const inTurn = <Result>(job: () => Promise<Result>): Promise<Result> =>
    oneAtATime(() => {
      turns++
      return isClosed ? Promise.reject(new ClosedError()) : job()
    })

  async function updateFolder(
    states: DraftStates,
    { signal, onProgress }: UpdateOptions,
    running?: Sandbox,
  ): Promise<CopySummary> {
    await makeWay({ root, layers }, { paths: states.keys(), lent: await run('lent') }, running)
    signal?.throwIfAborted()
    latest = undefined
    const inBackground = (work: Promise<unknown>): void => void work.catch((error) => report('follow the copy', error))
    const tell = async (): Promise<void> => onProgress?.(await run('progress', folder))
    const stop = (): void => inBackground(run('stop', folder))
    const telling = onProgress && setInterval(() => inBackground(tell()), PROGRESS_MS)
    signal?.addEventListener('abort', stop)
    try {
      const updated = await run('update', folder, draftId, states).finally(() => clearInterval(telling))
      await tell()
      return updated
    } catch (error) {
      signal?.throwIfAborted()
      throw error
    } finally {
      signal?.removeEventListener('abort', stop)
    }
  }

  async function collect(changesHolder: string, onCommit: (committed: CopySummary) => void): Promise<Collected> {
    const { added, isEmpty } = await run('survey', folder)
    const denied = await looker.deniedAmong(added)
    const store = (): Promise<Omit<Collected, 'commit'>> => run('collect', folder, denied, changesHolder)
    const result = await (isEmpty ? store() : workspace.contents.whileUnpruned(store))
    const commit = (): Promise<void> =>
      inTurn(async () => {
        if (latest !== result) throw new UserError('The draft was collected or updated again in the meantime.')
        onCommit(await run('commit', folder))
      })
    latest = result
    return { ...result, commit }
  }

  async function untilPause(): Promise<void> {
    for (let seen = -1; seen !== turns;) {
      seen = turns
      await delay(PAUSE_MS, undefined, { ref: false })
    }
  }

  /** By the end of the baseline, history has nearly all of them. */
  async function moveOriginals(): Promise<void> {
    await untilPause()
    await workspace.whenBaselined()
    const moveBatch = (): Promise<boolean> => workspace.contents.whileUnpruned(() => run('moveOriginals', folder))
    // A batch takes a turn itself.
    for (let expected = -1; ;) {
      if (turns !== expected) await untilPause()
      expected = turns + 1
      if (!(await inTurn(moveBatch))) return
    }
  }

  function adopt(next: CopySummary): void {
    summary = next
    paths = new DraftPaths(workspace.root, root, next)
  }

  function moveOriginalsInBackground(): void {
    moving ??= moveOriginals()
      .catch((error: unknown) => (error instanceof ClosedError ? undefined : report("tidy a draft's folder", error)))
      .finally(() => (moving = undefined))
  }

  async function prepareFolder(): Promise<CopySummary> {
    const opening = run('open', folder, holder, wasOwn ? draftId : null)
    await allEnded([opening, looker.look()])
    const wasLeft = await opening
    const collectLeft = (held: string): Promise<Collected> => inTurn(() => collect(held, () => undefined))
    const recovered = wasLeft ? await options.recover?.({ collect: collectLeft }) : undefined
    return updateFolder(recovered ?? options.states, options)
  }

  async function access(): Promise<Access> {
    const given = (await options.access?.()) ?? { hidden: [], allowed: { hosts: [], read: [], write: [] } }
    return { ...given, hidden: [...given.hidden, home] }
  }

  // The two overlap, and a failure of one must not leave the other at work in a folder that is given up.
  const preparing = [prepareFolder(), detectSandbox(home)] as const
  await Promise.allSettled(preparing)
  const support = await preparing[1]
  let summary = await preparing[0]
  const place = { projectRoot: workspace.root, draftRoot: root, layersFolder: layers }
  const { sandbox, follow } = openCopySandbox(
    { ...place, access, resources, support, network: options.network ?? false },
    summary,
  )
  let paths = new DraftPaths(workspace.root, root, summary)
  moveOriginalsInBackground()

  return {
    root,
    sandbox,
    support,
    isContained: support.kind !== 'none',
    stopCommands: () => sandbox.remount(),
    update: (states, updateOptions = {}) =>
      inTurn(async () => {
        await looker.look()
        adopt(await updateFolder(states, updateOptions, sandbox))
        await follow(summary)
        moveOriginalsInBackground()
      }),
    write: (changes, bytes) =>
      inTurn(async () => {
        const writes = changes.map(({ path, after }) => ({ path, after }))
        await makeWay(
          { root, layers },
          { paths: writes.map(({ path }) => path), lent: summary.notCopied.lent },
          sandbox,
        )
        adopt(await run('write', folder, { changes: writes, bytes }))
        await follow(summary)
      }),
    collect: (changesHolder) => inTurn(() => collect(changesHolder, adopt)),
    fingerprint: () => summary.fingerprint,
    notCopied: () => summary.notCopied,
    locate: (path) => paths.locate(path),
    resolve: (input) => paths.resolve(input),
    close: () =>
      oneAtATime(() => {
        isClosed = true
        return sandbox.close()
      }),
  }
}
