// Stet writes nothing into a project to mark it, so a folder is known again by what the file system keeps in a move.
import { lstatSync, readdirSync, realpathSync, statSync, type BigIntStats } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { codeOf, unless } from '../support/errors'

export const identitySchema = z.object({
  root: z.string(),
  device: z.string(),
  inode: z.string(),
  /** Tells a folder from a later one that was given its inode. 0 where the file system keeps none. */
  birth: z.string(),
  /** Names, sizes and times from the top of the folder, which also survive a move to another disk. */
  sample: z.array(z.string()),
})

export type Identity = z.infer<typeof identitySchema>

const SAMPLE_SIZE = 32

/** What cannot be looked at identifies nothing. */
const ifReachable = <Value>(look: () => Value): Value | undefined => unless((error) => Boolean(codeOf(error)), look)

const statsAt = (path: string): BigIntStats | undefined => ifReachable(() => lstatSync(path, { bigint: true }))
const namesIn = (folder: string): string[] => ifReachable(() => readdirSync(folder)) ?? []

function sampleOf(root: string): string[] {
  return namesIn(root)
    .sort()
    .slice(0, SAMPLE_SIZE)
    .flatMap((name) => {
      const stats = statsAt(join(root, name))
      return stats ? `${stats.mtimeMs / 1000n} ${stats.isFile() ? stats.size : '-'} ${name}` : []
    })
}

export function identityOf(root: string): Identity {
  const { dev, ino, birthtimeNs } = statSync(root, { bigint: true })
  return { root, device: String(dev), inode: String(ino), birth: String(birthtimeNs), sample: sampleOf(root) }
}

/** Device numbers are left out, as they may change with each start of the machine. */
export function isAt({ inode, birth }: Identity, path: string): boolean {
  const stats = statsAt(path)
  return stats !== undefined && String(stats.ino) === inode && String(stats.birthtimeNs) === birth
}

const hasOwnPath = ({ root }: Identity): boolean => ifReachable(() => realpathSync.native(root)) === root

/** A second mount of a folder is no move. */
export const wasRenamedTo = (earlier: Identity, now: Identity): boolean =>
  earlier.birth !== '0' && isAt(earlier, now.root) && !(hasOwnPath(earlier) && isAt(earlier, earlier.root))

/** As after `mv app app-old`, when something else is put in its place. */
export const wasRenamedNearby = (earlier: Identity): boolean =>
  earlier.birth !== '0' &&
  namesIn(dirname(earlier.root)).some((name) => isAt(earlier, join(dirname(earlier.root), name)))

/** On its own disk a move keeps the inode, so there a folder with another is a copy, however alike. */
export function seemsMovedTo(earlier: Identity, now: Identity): boolean {
  if (earlier.device === now.device && earlier.inode !== now.inode) return false
  const alike = earlier.sample.filter((line) => now.sample.includes(line))
  // The parent of a folder on a disk that is only unplugged is usually gone too.
  const isGone = (): boolean => !hasOwnPath(earlier) && statsAt(dirname(earlier.root)) !== undefined
  return alike.length * 2 > earlier.sample.length && isGone() && !wasRenamedNearby(earlier)
}
