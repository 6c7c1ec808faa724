import { isFolder } from '../../history/file-state'
import { childOf } from '../../history/project-path'
import { isMissing } from '../../support/errors'
import { linkTargetOf, locate, lookAt, lookUp, namesIn } from '../../workspace/disk'
import { isDenied } from '../../workspace/observe'
import { TO_WRITE } from './disk'
import { placeClone, placeLink } from './place'
import type { TrackedCopy } from './tracked-copy'

/**
 * Gives the folders that the sandbox is to lend. One in which the draft has a version of its own is lent in parts: the
 * folders on the way to that version are real, their other files are copied, and their other folders are lent.
 */
export function lendAround({ project, disk, manifest }: TrackedCopy): Promise<string[]> {
  const withheld = new Set([...manifest.facts.deleted, ...manifest.facts.hidden])
  const parts: string[] = []

  async function lend(folder: string): Promise<void> {
    const entry = manifest.get(folder)
    if (!entry) return void parts.push(folder)
    const own = isFolder(entry.state) ? disk.reach(folder, TO_WRITE) : undefined
    if (!own?.isDirectory() || !lookAt(project.root, folder)?.isDirectory()) return
    disk.enter(folder, own, TO_WRITE)
    for (const path of namesIn(locate(project.root, folder)).map((name) => childOf(folder, name))) {
      try {
        if (!withheld.has(path)) await lendOrCopy(path)
      } catch (error) {
        if (!isMissing(error) && !isDenied(error)) throw error
      }
    }
  }

  async function lendOrCopy(path: string): Promise<void> {
    const source = locate(project.root, path)
    const [theirs, ours] = [lookUp(source), lookUp(disk.at(path))]
    if (theirs?.isDirectory()) return lend(path)
    if (!theirs || manifest.get(path) || (ours && ours.ctimeMs >= theirs.ctimeMs)) return
    await disk.remove(path)
    if (theirs.isSymbolicLink()) placeLink(disk.at(path), linkTargetOf(source))
    else if (theirs.isFile()) placeClone(disk.at(path), source, theirs.mtimeMs)
  }

  return disk.visit(async () => {
    for (const folder of manifest.facts.lent) if (!withheld.has(folder)) await lend(folder)
    return parts
  })
}
