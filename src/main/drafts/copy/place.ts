import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fchmodSync,
  fstatSync,
  futimesSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  symlinkSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { modeOf, nativeOf, type NativePath } from '../../workspace/disk'

/* Each of these fails if something is at the path already, so none writes through a link. */

export function placeBytes(place: NativePath, bytes: Buffer, mode?: number, modifiedMs?: number): Stats {
  const descriptor = openSync(place, 'wx', mode)
  try {
    writeFileSync(descriptor, bytes)
    if (modifiedMs !== undefined) futimesSync(descriptor, ...timesOf(modifiedMs))
    const stats = fstatSync(descriptor)
    if (mode === undefined || modeOf(stats) === mode) return stats
    fchmodSync(descriptor, mode)
    return fstatSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

export function placeClone(place: NativePath, source: NativePath, modifiedMs: number): Stats {
  copyFileSync(source, place, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
  return setModified(place, modifiedMs)
}

export function placeLink(place: NativePath, target: string): Stats {
  symlinkSync(nativeOf(target), place)
  return lstatSync(place)
}

export function placeFolder(place: NativePath): Stats {
  mkdirSync(place)
  return lstatSync(place)
}

export function setMode(place: NativePath, stats: Stats, mode: number | undefined): Stats {
  if (mode === undefined || modeOf(stats) === mode) return stats
  chmodSync(place, mode)
  return lstatSync(place)
}

export function setModified(place: NativePath, modifiedMs: number): Stats {
  lutimesSync(place, ...timesOf(modifiedMs))
  return lstatSync(place)
}

/** Node takes a negative number for "now", but not a date. */
const timesOf = (modifiedMs: number): [number, number | Date] => [
  Date.now() / 1000,
  modifiedMs < 0 ? new Date(modifiedMs) : modifiedMs / 1000,
]
