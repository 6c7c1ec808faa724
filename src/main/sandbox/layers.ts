import { mkdirSync, readdirSync, rmdirSync } from 'node:fs'
import { chmod, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { codeOf } from '../support/errors'
import { hashSync } from '../support/hash'
import { readOptional } from '../support/read-optional'
import { replaceFile } from '../support/replace-file'
import { createYielder } from '../support/yielding'
import { ifReachable, isDiverted, statOf } from './paths'

/** What lending put in a draft, by relative path. A mount point may also hold the draft's own files. */
export type Placed = Record<string, 'mount point' | 'stand-in'>

/** The folder for all that is kept about one lent folder. */
export const layerOf = (layersFolder: string, name: string): string => join(layersFolder, hashSync(name).slice(0, 16))

export const hasEntries = (folder: string): boolean => (ifReachable(() => readdirSync(folder))?.length ?? 0) > 0

/** Stands for the names, sizes and times of up to `limit` entries, the shallowest first. Empty for an empty folder. */
export async function fingerprint(root: string, isGit: boolean, limit = Infinity): Promise<string> {
  const lines: string[] = []
  const folders = [root]
  const pause = createYielder()
  for (const folder of folders) {
    for (const name of ifReachable(() => readdirSync(folder))?.slice(0, limit - lines.length) ?? []) {
      const path = join(folder, name)
      const stat = statOf(path)
      if (stat?.isDirectory()) folders.push(path)
      // Even `git status` takes locks and writes the index.
      if (isGit && (stat?.isDirectory() || name === 'index')) continue
      lines.push(`${path} ${stat?.size} ${stat?.mtimeMs} ${stat?.mode}`)
    }
    if (lines.length >= limit) break
    await pause()
  }
  return lines.length > 0 ? hashSync(lines.join('\0')) : ''
}

async function unlockFolders(folder: string): Promise<void> {
  await chmod(folder, 0o700)
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await unlockFolders(join(folder, entry.name))
}

/** An overlay's work folder has mode 000, and Go makes its modules read-only. */
export async function removeTree(path: string): Promise<void> {
  if (statOf(path)?.isDirectory()) await unlockFolders(path)
  await rm(path, { recursive: true, force: true })
}

const placedFile = (layersFolder: string): string => join(layersFolder, 'placed.json')

export const readPlaced = (layersFolder: string): Placed =>
  JSON.parse(readOptional(placedFile(layersFolder))?.toString() ?? '{}') as Placed

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST'].includes(codeOf(error) ?? '')) throw error
  }
}

/** Takes out of the draft what is lent no longer, and notes what is about to be. */
export async function replacePlaced(layersFolder: string, draftRoot: string, next: Placed): Promise<void> {
  const before = readPlaced(layersFolder)
  if (JSON.stringify(before) === JSON.stringify(next)) return
  for (const [path, kind] of Object.entries(before)) {
    if (next[path] === kind || isDiverted(draftRoot, path)) continue
    if (kind === 'mount point') removeIfEmpty(join(draftRoot, path))
    else await removeTree(join(draftRoot, path))
  }
  mkdirSync(layersFolder, { recursive: true })
  replaceFile(placedFile(layersFolder), JSON.stringify(next))
}

/** Forgets all that commands wrote in lent folders, and takes those out of the draft. Close the sandbox first. */
export async function removeLayers(folders: { layersFolder: string; draftRoot: string }): Promise<void> {
  await replacePlaced(folders.layersFolder, folders.draftRoot, {})
  await removeTree(folders.layersFolder)
}
