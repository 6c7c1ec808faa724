import type { ProjectSettings } from '../settings/types'
import { messageOf, UserError, type Report } from '../support/errors'
import type { ServerSpec } from './known-servers'
import type { LanguageServer } from './language-server'
import type { CopyPlace } from './types'

const IDLE_MILLISECONDS = 15 * 60_000

export interface ServerPoolOptions {
  /** The project's. */
  root: string
  settings: ProjectSettings
  report: Report
  timeoutMilliseconds?: number
}

interface Running {
  server: LanguageServer
  /** What it was started with. A change of trust or settings starts it anew. */
  setup: string
  idle: NodeJS.Timeout
}

/** The servers of the project, or of one copy of it. Each starts when it is needed, and again after it has ended. */
export class ServerPool {
  readonly #running = new Map<string, Running>()
  readonly #stopping = new Set<Promise<void>>()
  #isClosed = false

  constructor(
    private readonly options: ServerPoolOptions,
    private readonly copy?: CopyPlace,
  ) {}

  running(): Map<string, LanguageServer> {
    return new Map([...this.#running].flatMap(([name, { server }]) => (server.hasEnded() ? [] : [[name, server]])))
  }

  /** Never rejects: it gives the reason when the server is missing, slow or broken. */
  async ask<Answer>(
    spec: ServerSpec,
    question: (server: LanguageServer) => Promise<Answer>,
  ): Promise<Answer | { reason: string }> {
    try {
      return await question(await this.#serverOf(spec))
    } catch (error) {
      if (error instanceof UserError) return { reason: error.message }
      this.stop(spec.name)
      return { reason: `${spec.name} failed: ${messageOf(error).split('\n')[0]}` }
    }
  }

  stop(name: string): void {
    const { server, idle } = this.#running.get(name) ?? {}
    if (!server) return
    this.#running.delete(name)
    clearTimeout(idle)
    const stopped: Promise<void> = server
      .stop()
      .catch((error: unknown) => this.options.report(`stop ${name}`, error))
      .finally(() => this.#stopping.delete(stopped))
    this.#stopping.add(stopped)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const name of [...this.#running.keys()]) this.stop(name)
    await Promise.all(this.#stopping)
  }

  async #serverOf(spec: ServerSpec): Promise<LanguageServer> {
    const { root, settings, timeoutMilliseconds = 30_000 } = this.options
    const setup = JSON.stringify([spec, settings.isTrusted()])
    const reused = (): LanguageServer | undefined => {
      const current = this.#running.get(spec.name)
      if (current?.setup !== setup || current.server.hasEnded()) return undefined
      current.idle.refresh()
      return current.server
    }
    const start = async (): Promise<LanguageServer> => {
      const { planLaunch, planLaunchInCopy } = await import('./launch')
      const { startLanguageServer } = await import('./language-server')
      const launch = this.copy
        ? await planLaunchInCopy(spec, root, settings.isTrusted(), this.copy)
        : planLaunch(spec, root, settings.isTrusted())
      if (this.#isClosed) throw new UserError('The project was closed.')
      const startedMeanwhile = reused()
      if (startedMeanwhile) return startedMeanwhile
      const stop = (): void => this.stop(spec.name)
      stop()
      const server = startLanguageServer({ spec, launch, timeoutMilliseconds, onStuck: stop })
      this.#running.set(spec.name, { server, setup, idle: setTimeout(stop, IDLE_MILLISECONDS).unref() })
      return server
    }
    return reused() ?? start()
  }
}
