import { randomUUID } from 'node:crypto'
import pLimit from 'p-limit'
import type { ServerPoolOptions } from '../../diagnostics/server-pool'
import type { DraftFolders, DraftStates, OpenOptions } from '../../drafts/types'
import { CopyInspector } from './copy-inspector'

const IDLE_MILLISECONDS = 2 * 60_000

/** A copy in which servers see what no draft's folder holds: the project without a draft, or with a part of one. */
export class SpareCopy {
  readonly #id = `problems-${randomUUID()}`
  readonly #inTurn = pLimit(1)
  #inspector?: CopyInspector
  #idle?: NodeJS.Timeout

  constructor(
    private readonly folders: DraftFolders,
    private readonly access: OpenOptions['access'],
    private readonly options: ServerPoolOptions,
  ) {}

  /** It is made at the first use, and given up when it has been idle for a while. */
  holding<Result>(
    states: DraftStates,
    signal: AbortSignal,
    work: (inspector: CopyInspector) => Promise<Result>,
  ): Promise<Result> {
    const { folders, access, options } = this
    return this.#inTurn(async () => {
      signal.throwIfAborted()
      clearTimeout(this.#idle)
      try {
        await this.#inspector?.copy.update(states, { signal })
        this.#inspector ??= new CopyInspector(await folders.open(this.#id, { states, access, signal }), options)
        return await work(this.#inspector)
      } finally {
        const giveUp = (): void => void this.close().catch((error) => options.report('free a spare copy', error))
        this.#idle = setTimeout(giveUp, IDLE_MILLISECONDS).unref()
      }
    })
  }

  close(): Promise<void> {
    // A question that is under way ends with its server.
    const stopping = this.#inspector?.close()
    return this.#inTurn(async () => {
      const inspector = this.#inspector
      this.#inspector = undefined
      clearTimeout(this.#idle)
      await Promise.all([stopping, inspector?.close()])
      if (inspector) await this.folders.finish(this.#id)
    })
  }
}
