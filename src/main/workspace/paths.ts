import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { codeOf, isMissing, messageOf, UserError } from '../support/errors'
import { lookUp } from './disk'

export interface ResolvedPath {
  /** Links resolved, also dangling ones. Nothing need exist there. */
  absolute: string
  /** `absolute` relative to the project, with `/`: empty for the project itself, undefined outside it. */
  path: string | undefined
  /** The input relative to the project, with `/` and its links left in. It starts with `..` when outside. */
  given: string
}

const MAX_LINKS = 40

const UNC_START = /^([\\/]{2}|\\\?\?\\)/
/** A host of `?` or `.` begins a device's path, which can name any host further on. */
const SHARE = /^[\\/]{2}(?![?.][\\/])([^\\/]+)[\\/]([^\\/]+)/

/** Only ASCII is folded, since other letters that fold alike may name different hosts. */
const shareOf = (path: string): string | undefined =>
  SHARE.exec(path)
    ?.slice(1)
    .join('/')
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())

/**
 * A UNC path, unless it lies on the same share as the folder that is `inUse`. Merely looking at one makes Windows sign
 * in to the host that it names.
 */
export function isForeignUncPath(input: string, inUse: string): boolean {
  const share = shareOf(input)
  return UNC_START.test(input) && (share === undefined || share !== shareOf(inUse))
}

const withSlashes = (path: string): string => path.split(sep).join('/')

/** Relative to `root`, with `/`. Undefined when `absolute` lies outside it. */
export function pathWithin(root: string, absolute: string): string | undefined {
  const path = withSlashes(relative(root, absolute))
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path
}

/** Throws UserError for a foreign UNC path, a NUL, a loop of links, or a folder that may not be entered. */
export function resolvePath(root: string, input: string): ResolvedPath {
  if (isForeignUncPath(input, root))
    throw new UserError(`${input} is a UNC network path. Use a path inside the project.`)
  if (input.includes('\0')) throw new UserError('A path cannot hold a NUL character.')
  const spelled = resolve(root, input)
  try {
    const absolute = followLinks(spelled, MAX_LINKS)
    return { absolute, path: pathWithin(root, absolute), given: withSlashes(relative(root, spelled)) }
  } catch (error) {
    const reason = codeOf(error) === 'ELOOP' ? 'its symbolic links form a loop' : messageOf(error)
    throw new UserError(`Cannot use the path ${input}: ${reason}.`, { cause: error })
  }
}

function followLinks(path: string, linksLeft: number): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error
  }
  const folder = followLinks(dirname(path), linksLeft)
  const candidate = join(folder, basename(path))
  if (!lookUp(candidate)?.isSymbolicLink()) return candidate
  if (linksLeft === 0) throw new Error('its symbolic links form a loop')
  return followLinks(resolve(folder, readlinkSync(candidate)), linksLeft - 1)
}
