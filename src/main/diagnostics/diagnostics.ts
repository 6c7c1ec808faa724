import type { FileDiagnostics } from '../../shared/review'
import { serverFor } from './known-servers'
import { ServerPool, type ServerPoolOptions } from './server-pool'
import { MOST_CHECKED_BYTES, TOO_LARGE, type Check, type Diagnostics } from './types'

/** Checks changes that are not on disk, by laying them over the project. */
export function createDiagnostics(options: ServerPoolOptions): Diagnostics {
  const { settings } = options
  const pool = new ServerPool(options)

  async function check(request: Check): Promise<FileDiagnostics> {
    const { path, before, after } = request
    const spec = serverFor(settings.current(), path)
    if (!spec || !after.get(path)) return { state: 'unsupported' }
    if ([before, after].some((tree) => (tree.get(path)?.bytes.length ?? 0) > MOST_CHECKED_BYTES)) {
      return { state: 'unavailable', reason: TOO_LARGE }
    }
    const answer = await pool.ask(spec, (server) => server.check(request))
    return 'reason' in answer ? { state: 'unavailable', ...answer } : { state: 'checked', server: spec.name, ...answer }
  }

  return {
    covers: (path) => serverFor(settings.current(), path) !== undefined,
    isRunningFor: (path) => pool.running().has(serverFor(settings.current(), path)?.name ?? ''),
    check,
    changedOnDisk(files) {
      for (const [name, server] of pool.running()) {
        // One that cannot be told is out of date. The next check starts it anew, and shows the cause if that fails.
        server.changedOnDisk(files).catch(() => pool.running().get(name) === server && pool.stop(name))
      }
    },
    close: () => pool.close(),
  }
}
