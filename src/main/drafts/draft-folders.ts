import { existsSync } from 'node:fs'
import type { ProjectSettings } from '../settings/types'
import type { Store } from '../store/store'
import type { Report } from '../support/errors'
import { ClosedError } from '../workspace/queue/queue'
import type { Workspace } from '../workspace/types'
import { openDraftsThread, type DraftsThread } from './drafts-thread'
import { layoutOf } from './layout'
import { createProjectLooker, type ReadRules } from './project-looker'
import { Registry, type Claim } from './registry'
import type { DraftCopy, DraftFolders, OpenOptions } from './types'

export interface DraftFoldersOptions {
  workspace: Workspace
  store: Store
  settings: ProjectSettings
  report: Report
  readRules: ReadRules
  resources?: string[]
  /** One that has been started ahead. */
  thread?: DraftsThread
}

const MB = 1_000_000

export function createDraftFolders({
  workspace,
  store,
  settings,
  report,
  readRules,
  resources,
  thread = openDraftsThread(workspace.root, store.home),
}: DraftFoldersOptions): DraftFolders {
  const registry = new Registry(store)
  const run = thread.jobsOn({ databaseFile: store.file, place: registry.place })
  const looker = createProjectLooker(run, thread.takeHeadStart, readRules)
  const services = { workspace, run, looker, report, home: store.home, resources }
  const copies = new Map<string, DraftCopy>()
  const underWay = new Set<Promise<unknown>>()
  const closing = new AbortController()
  let lookedAtEntry: number | undefined

  const limit = (): number => Math.round(settings.current().draftsLimitMb * MB)

  function whileOpen<Result>(job: () => Promise<Result>): Promise<Result> {
    if (closing.signal.aborted) return Promise.reject(new ClosedError())
    const work = job().finally(() => underWay.delete(work))
    underWay.add(work)
    return work
  }

  async function measure(claim: Claim): Promise<void> {
    const size = (await run('size', claim.folder)) + (await run('sizeOfFolder', layoutOf(claim.folder).layers))
    registry.setSize(claim, size)
  }

  async function remove(claim: Claim): Promise<void> {
    registry.markFree(claim)
    await run('removeFolder', claim.folder)
    workspace.contents.release(claim.holder)
    registry.forget(claim)
  }

  async function keepUnderLimit(): Promise<void> {
    while (registry.totalSize() > limit()) {
      const claim = registry.claimIdle()
      if (!claim) return
      await remove(claim).finally(claim.lock.release)
    }
  }

  async function release(claim: Claim): Promise<void> {
    await run('close', claim.folder).finally(claim.lock.release)
  }

  async function open(draftId: string, options: OpenOptions): Promise<DraftCopy> {
    const claim = registry.claimFor(draftId)
    const signal = AbortSignal.any([closing.signal, ...(options.signal ? [options.signal] : [])])
    let opened: DraftCopy
    try {
      const { layers } = layoutOf(claim.folder)
      if (!claim.wasOwn && existsSync(layers)) await run('removeFolder', layers)
      const { openDraftCopy } = await import('./draft-copy')
      opened = await openDraftCopy(services, claim, draftId, { ...options, signal })
      await measure(claim)
    } catch (error) {
      await abandon(claim, signal.aborted).catch((failure: unknown) => report("clear a draft's folder", failure))
      throw error
    }

    async function close(holdsUncollected: boolean): Promise<void> {
      try {
        await opened.close()
        if (!holdsUncollected) registry.markClosed(claim)
        await measure(claim)
      } finally {
        await release(claim)
        copies.delete(draftId)
      }
      await keepUnderLimit()
    }
    let closed: Promise<void> | undefined
    const copy: DraftCopy = { ...opened, close: (how) => (closed ??= close(how?.holdsUncollected ?? false)) }
    copies.set(draftId, copy)
    return copy
  }

  /** A copy that was stopped is kept to go on from. One that failed, perhaps for lack of room, gives its room back. */
  async function abandon(claim: Claim & { wasOwn: boolean }, wasStopped: boolean): Promise<void> {
    try {
      await run('close', claim.folder)
      if (claim.wasOwn) return
      if (!wasStopped) return await remove(claim)
      registry.markFree(claim)
      registry.setSize(claim, await run('sizeOfFolder', claim.folder))
    } finally {
      claim.lock.release()
    }
  }

  async function finish(draftId: string): Promise<void> {
    await copies.get(draftId)?.close()
    const claim = registry.claimOwn(draftId)
    if (!claim) return
    try {
      registry.markFree(claim)
      await run('removeFolder', layoutOf(claim.folder).layers)
      await run('open', claim.folder, claim.holder, null)
      await run('clean', claim.folder)
      await measure(claim)
    } finally {
      await release(claim)
    }
    await keepUnderLimit()
  }

  return {
    open: (draftId, options) => whileOpen(() => open(draftId, options)),
    finish: (draftId) => whileOpen(() => finish(draftId)),
    interrupted: () => registry.interrupted(),
    fingerprintOf: (states, { quick = false } = {}) =>
      whileOpen(async () => {
        const entry = workspace.latestEntryId()
        if (!quick || entry !== lookedAtEntry) await looker.look()
        lookedAtEntry = entry
        return run('fingerprintOf', states)
      }),
    usage: () => ({ sizeBytes: registry.totalSize(), limitBytes: limit() }),
    async close() {
      if (closing.signal.aborted) return
      closing.abort(new ClosedError())
      await Promise.allSettled(underWay)
      await Promise.all([...copies.values()].map((copy) => copy.close())).finally(thread.close)
    },
  }
}
