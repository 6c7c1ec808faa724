import { homedir } from 'node:os'
import { join } from 'node:path'
import { isWithin, realPathOf, statOf } from './paths'

interface Cache {
  /** In the home folder. */
  usual: string
  /** Moves it. */
  variable?: string
  /** It holds downloads, which are of more use read-only than empty. */
  isStore?: true
}

const CACHES: Cache[] = [
  { usual: '.cache', variable: 'XDG_CACHE_HOME' },
  { usual: '.npm', variable: 'npm_config_cache' },
  { usual: '.cache/pip', variable: 'PIP_CACHE_DIR' },
  { usual: '.cache/uv', variable: 'UV_CACHE_DIR' },
  { usual: '.cache/go-build', variable: 'GOCACHE' },
  { usual: '.gradle', variable: 'GRADLE_USER_HOME' },
  { usual: '.cargo', variable: 'CARGO_HOME', isStore: true },
  { usual: 'go', variable: 'GOPATH', isStore: true },
  { usual: 'go/pkg/mod', variable: 'GOMODCACHE', isStore: true },
  ...['.local/share/pnpm', '.pnpm-store', '.yarn', '.bun/install', '.m2', '.ivy2', '.nuget', '.ccache'].map(
    (usual): Cache => ({ usual }),
  ),
]

const placeOf = ({ usual, variable }: Cache): string => (variable && process.env[variable]) || join(homedir(), usual)

/** The caches that exist, by their real paths, none inside another. */
export function findCaches(): string[] {
  const found = CACHES.flatMap((cache) => realPathOf(placeOf(cache)) ?? []).filter((path) =>
    statOf(path)?.isDirectory(),
  )
  return [...new Set(found)].filter((path) => !found.some((other) => other !== path && isWithin(path, other)))
}

/** Sends tools whose cache is not among the `overlaid` to an empty one in the temporary folder. */
export function cacheVariables(overlaid: string[], tempFolder: string): Record<string, string> {
  const variables: Record<string, string> = {}
  for (const cache of CACHES) {
    const real = realPathOf(placeOf(cache))
    const isOverlaid = overlaid.some((folder) => isWithin(real ?? placeOf(cache), folder))
    const stays = isOverlaid || (cache.isStore && real !== undefined)
    if (cache.variable && !stays) variables[cache.variable] = join(tempFolder, '.caches', cache.usual)
  }
  return variables
}
