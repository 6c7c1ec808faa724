import type { Stats } from 'node:fs'
import { isSettled } from '../../workspace/disk'

/** History's stamp as numbers, since making text of them would take as long as the `lstat` itself. */
export type Stamp = [size: number, mtimeMs: number, ctimeMs: number, inode: number]

export const stampFrom = (stats: Stats): Stamp => [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino]

export const settledStampFrom = (stats: Stats, lookedAt: number): Stamp | null =>
  isSettled(stats, lookedAt) ? stampFrom(stats) : null

export const hasStamp = (stats: Stats, stamp: Stamp | null): boolean =>
  stamp !== null &&
  stamp[2] === stats.ctimeMs &&
  stamp[1] === stats.mtimeMs &&
  stamp[0] === stats.size &&
  stamp[3] === stats.ino
