import type { FileDiagnostics } from '../../shared/review'
import { groupedBy } from '../support/grouped-by'
import { serverFor } from './known-servers'
import { ServerPool, type ServerPoolOptions } from './server-pool'
import { MOST_CHECKED_BYTES, TOO_LARGE, type Check, type Diagnostics, type OtherFiles, type Trees } from './types'

/** Less than for a draft, since this is done for each edit, and the next card's check waits for it. */
const MOST_OTHER_FILES = 50
const MOST_MILLISECONDS_ON_OTHERS = 5000

/** Checks changes that are not on disk, by laying them over the project. */
export function createDiagnostics(options: ServerPoolOptions): Diagnostics {
  const { root, settings } = options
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

  async function checkOthers(trees: Trees): Promise<OtherFiles> {
    const [{ obstacleToLaunch }, { relatedFiles }] = await Promise.all([import('./launch'), import('./related-files')])
    const others: OtherFiles = { results: new Map(), count: 0 }
    const current = settings.current()
    for (const [spec, changed] of groupedBy([...trees.after.keys()], (path) => serverFor(current, path))) {
      // The changed files say why a server cannot start.
      if (!spec || obstacleToLaunch(spec, root, settings.isTrusted())) continue
      const { paths, namingCount } = await relatedFiles(root, spec, { changed, most: MOST_OTHER_FILES })
      if (paths.length === 0) continue
      others.count += Math.max(paths.length, namingCount)
      const answer = await pool.ask(spec, (server) => server.checkOthers(trees, paths, MOST_MILLISECONDS_ON_OTHERS))
      for (const [path, compared] of 'reason' in answer ? [] : answer) {
        others.results.set(path, { state: 'checked', server: spec.name, ...compared })
      }
    }
    return others
  }

  return {
    covers: (path) => serverFor(settings.current(), path) !== undefined,
    isRunningFor: (path) => pool.running().has(serverFor(settings.current(), path)?.name ?? ''),
    check,
    checkOthers,
    changedOnDisk(files) {
      for (const [name, server] of pool.running()) {
        // One that cannot be told is out of date. The next check starts it anew, and shows the cause if that fails.
        server.changedOnDisk(files).catch(() => pool.running().get(name) === server && pool.stop(name))
      }
    },
    close: () => pool.close(),
  }
}
