import { resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { areaAt, type Layout } from './layout'
import { isWithin, statOf } from './paths'
import type { Wall } from './types'

const READ_ONLY = /read-only file system|EROFS/i
/** Seatbelt refuses reads and writes alike with the second. */
const REFUSED = /permission denied|EACCES/i
const NOT_PERMITTED = /operation not permitted|EPERM/i
const MISSING = /no such file or directory|ENOENT/i
const NO_SUCH_HOST =
  /(?:resolve host(?:name)?:? |getaddrinfo (?:EAI_AGAIN|ENOTFOUND) |dial tcp: lookup )([a-z\d][a-z\d.-]*[a-z\d])/gi
const QUOTED = /(?<!\w)['"`‘]([^'"`‘’]+)['"`’]/g
const LONGEST_LINE = 2000
const MOST_WALLS = 10

export interface Surroundings {
  layout: Layout
  cwd: string
  /** Paths that nothing opens. */
  fixed: string[]
  isSeatbelt: boolean
}

/** The paths that an error names: in quotes, or else right before its message. */
function pathsIn(line: string): string[] {
  const quoted = [...line.matchAll(QUOTED)].map(([, path = '']) => path)
  if (quoted.length > 0) return quoted.reverse()
  const fields = line.split(': ')
  const at = fields.findIndex((field) =>
    [READ_ONLY, REFUSED, NOT_PERMITTED, MISSING].some((words) => words.test(field)),
  )
  const before = fields[at - 1] ?? ''
  return [before.startsWith('/') ? before : before.replace(/^.*? (?=\/)/, ''), before.split(' ').at(-1) ?? ''].filter(
    Boolean,
  )
}

function wallAt(path: string, line: string, { layout, fixed, isSeatbelt }: Surroundings): Wall | undefined {
  const area = areaAt(layout, path)
  if (!area || (area.path === '/' && ['/dev', '/proc', '/sys'].some((folder) => isWithin(path, folder))))
    return undefined
  const isFixed = area.use === 'hidden' || fixed.some((folder) => isWithin(path, folder))
  const wall = (kind: Wall['kind']): Wall => ({ kind, target: path, ...(isFixed && { isFixed }) })
  const isCovered = area.use === 'closed' || area.use === 'hidden'
  const isRefused = (isSeatbelt ? NOT_PERMITTED : REFUSED).test(line)

  if (isCovered && isRefused) return wall('read')
  if (READ_ONLY.test(line) || (isSeatbelt && isRefused)) return area.use === 'write' ? undefined : wall('write')
  const isOutOfSight = isCovered || area.use === 'empty' || (area.isPrivate && /^(\/var)?\/tmp$/.test(area.path))
  return isOutOfSight && MISSING.test(line) && statOf(path) ? wall('read') : undefined
}

/** The walls that a command's errors tell of. An error counts only when the layout explains it. */
export function fileWallsIn(output: string, surroundings: Surroundings): Wall[] {
  const walls = new Map<string, Wall>()
  const lines = stripVTControlCharacters(output).split(/[\r\n]+/)
  for (const [index, line] of lines.entries()) {
    if (walls.size === MOST_WALLS) break
    if (line.length > LONGEST_LINE || line.includes('\0')) continue
    if (![READ_ONLY, REFUSED, NOT_PERMITTED, MISSING].some((words) => words.test(line))) continue
    // Cargo names the path first, and its cause further down.
    const naming = lines[index - 1] === 'Caused by:' ? (lines[index - 2] ?? '') : line
    const wall = pathsIn(naming.replaceAll('\0', ''))
      .map((path) => wallAt(resolve(surroundings.cwd, path), line, surroundings))
      .find(Boolean)
    if (wall) walls.set(`${wall.kind} ${wall.target}`, wall)
  }
  return [...walls.values()]
}

/** The hosts that a program looked up itself, passing the proxy by. Those that are allowed already are left out. */
export function unresolvedHostsIn(output: string, allowed: string[]): string[] {
  const patterns = allowed.map((pattern) => pattern.toLowerCase().replace(/:\d+$/, ''))
  const isAllowed = (host: string): boolean =>
    patterns.some((pattern) => (pattern.startsWith('*.') ? host.endsWith(pattern.slice(1)) : host === pattern))
  const hosts = [...output.matchAll(NO_SUCH_HOST)].map(([, host = '']) => host.toLowerCase())
  return hosts.filter((host) => host.includes('.') && !isAllowed(host)).slice(0, MOST_WALLS)
}
