import { isUtf8 } from 'node:buffer'
import { lstatSync, readdirSync, readlinkSync, type Stats } from 'node:fs'
import { sep } from 'node:path'
import { ancestorsOf, OWN_FOLDER, parentOf } from '../history/project-path'
import { isMissing } from '../support/errors'

/** A path as the file system takes it: bytes, where a name is not valid UTF-8. */
export type NativePath = string | Buffer

/** In a name that is not valid UTF-8, each byte above 127 stands as a private-use character at this offset. */
const BYTE_OFFSET = 0x10fe00
const STAND_IN = /[\u{10fe80}-\u{10feff}]/u

export function textOf(name: Buffer): string {
  if (isUtf8(name) && !STAND_IN.test(name.toString())) return name.toString()
  return String.fromCodePoint(...[...name].map((byte) => (byte < 0x80 ? byte : BYTE_OFFSET + byte)))
}

export function nativeOf(text: string): NativePath {
  if (!STAND_IN.test(text)) return text
  const bytesOf = (character: string): Buffer =>
    STAND_IN.test(character) ? Buffer.of((character.codePointAt(0) ?? 0) - BYTE_OFFSET) : Buffer.from(character)
  return Buffer.concat([...text].map(bytesOf))
}

export const locate = (root: string, path: string): NativePath =>
  nativeOf(path && path !== OWN_FOLDER ? `${root}${sep}${path}` : root)

export function namesIn(folder: NativePath): string[] {
  const names = readdirSync(folder)
  const isPlain = names.every((name) => !name.includes('\uFFFD') && !STAND_IN.test(name))
  return isPlain ? names : readdirSync(folder, 'buffer').map(textOf)
}

export const linkTargetOf = (link: NativePath): string => textOf(readlinkSync(link, 'buffer'))

/** Does not follow a link at the end of the path. Undefined when nothing is there. */
export function lookUp(path: NativePath): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** The deepest folder above `path` that is reached without following a link. */
export function nearestRealFolder(root: string, path: string): string {
  let nearest = ''
  for (const folder of ancestorsOf(path)) {
    if (!lookUp(locate(root, folder))?.isDirectory()) break
    nearest = folder
  }
  return nearest
}

/** Follows no link at all: what lies behind one is not at this path of the project. */
export function lookAt(root: string, path: string): Stats | undefined {
  return nearestRealFolder(root, path) === parentOf(path) ? lookUp(locate(root, path)) : undefined
}

export const modeOf = (stats: Stats): number => stats.mode & 0o7777

/** Differs after any change to a file, but for one within the same tick of the file system's clock. */
export const stampOf = (stats: Stats): string => `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`

const FINE_TICK_MS = 50
const COARSE_TICK_MS = 2500

/** Whether the clock had moved on by `lookedAt`, so that any later change must alter the stamp. */
export function isSettled({ mtimeMs, ctimeMs }: Pick<Stats, 'mtimeMs' | 'ctimeMs'>, lookedAt: number): boolean {
  const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS
  return lookedAt - ctimeMs > tick && Math.abs(lookedAt - mtimeMs) > tick
}

/** Null while the file is too recent for its stamp to be trusted. `lookedAt` is taken before `stats`. */
export const settledStampOf = (stats: Stats, lookedAt: number): string | null =>
  isSettled(stats, lookedAt) ? stampOf(stats) : null
