import type { FileDiagnostics } from '../../shared/review'
import type { ProjectSettings } from '../settings/types'
import { messageOf, UserError, type Report } from '../support/errors'
import { serverFor, type ServerSpec } from './known-servers'
import type { LanguageServer } from './language-server'
import { MOST_CHECKED_BYTES, type Check, type Diagnostics } from './types'

export type { Diagnostics } from './types'

const IDLE_MILLISECONDS = 15 * 60_000

export interface DiagnosticsOptions {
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

/** A server starts at the first check that needs it, and again after it has ended. */
export function createDiagnostics(options: DiagnosticsOptions): Diagnostics {
  const { root, settings, report, timeoutMilliseconds = 30_000 } = options
  const running = new Map<string, Running>()
  const stopping = new Set<Promise<void>>()
  let isClosed = false

  const setupOf = (spec?: ServerSpec): string => JSON.stringify([spec, settings.isTrusted()])

  function stop(name: string): void {
    const { server, idle } = running.get(name) ?? {}
    if (!server) return
    running.delete(name)
    clearTimeout(idle)
    const stopped: Promise<void> = server
      .stop()
      .catch((error: unknown) => report(`stop ${name}`, error))
      .finally(() => stopping.delete(stopped))
    stopping.add(stopped)
  }

  async function serverOf(spec: ServerSpec): Promise<LanguageServer> {
    const launch = (await import('./launch')).planLaunch(spec, root, settings.isTrusted())
    const { startLanguageServer } = await import('./language-server')
    if (isClosed) throw new UserError('The project was closed.')
    const current = running.get(spec.name)
    if (current?.setup === setupOf(spec) && !current.server.hasEnded()) {
      current.idle.refresh()
      return current.server
    }
    stop(spec.name)
    const server = startLanguageServer({ spec, root, launch, timeoutMilliseconds, onStuck: () => stop(spec.name) })
    const idle = setTimeout(() => stop(spec.name), IDLE_MILLISECONDS).unref()
    running.set(spec.name, { server, setup: setupOf(spec), idle })
    return server
  }

  async function check(request: Check): Promise<FileDiagnostics> {
    const { path, before, after } = request
    const spec = serverFor(settings.current(), path)
    if (!spec || !after.get(path)) return { state: 'unsupported' }
    if ([before, after].some((tree) => (tree.get(path)?.bytes.length ?? 0) > MOST_CHECKED_BYTES)) {
      return { state: 'unavailable', reason: 'The file is too large to check.' }
    }
    try {
      return { state: 'checked', server: spec.name, ...(await (await serverOf(spec)).check(request)) }
    } catch (error) {
      if (error instanceof UserError) return { state: 'unavailable', reason: error.message }
      stop(spec.name)
      return { state: 'unavailable', reason: `${spec.name} failed: ${messageOf(error).split('\n')[0]}` }
    }
  }

  return {
    covers: (path) => serverFor(settings.current(), path) !== undefined,
    isRunningFor: (path) => running.get(serverFor(settings.current(), path)?.name ?? '')?.server.hasEnded() === false,
    check,
    changedOnDisk(files) {
      for (const [name, { server }] of running) {
        // One that cannot be told is out of date. The next check starts it anew, and shows the cause if that fails.
        server.changedOnDisk(files).catch(() => running.get(name)?.server === server && stop(name))
      }
    },
    async close() {
      isClosed = true
      for (const name of [...running.keys()]) stop(name)
      await Promise.all(stopping)
    },
  }
}
