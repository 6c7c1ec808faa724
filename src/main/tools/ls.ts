import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { z } from 'zod'
import { codeOf } from '../support/errors'
import { denialsOf } from './files/denied'
import { pathField } from './files/path-field'
import { below, visibleFiles } from './search/project-files'
import { capped, openFolder } from './search/scope'
import { callOnPath, searchedIn } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const MAX_ENTRIES = 500

const input = z.object({ path: pathField('The folder to list') })

/** Undefined for a folder that is not on disk, or may not be opened. */
async function entriesOf(absolute: string): Promise<Dirent[] | undefined> {
  try {
    return await readdir(absolute, { withFileTypes: true })
  } catch (error) {
    if (['ENOENT', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return undefined
    throw error
  }
}

async function list(folder: AllowedPath, context: ToolContext): Promise<ToolResult> {
  const { name, path, location } = await openFolder(folder, context)
  const files = await visibleFiles(name, context)
  const rows = new Set(files.map((file) => (below(name, file) ?? file).replace(/\/[^]*/, '/')))

  // ripgrep lists neither links nor empty folders.
  const denyingRule = denialsOf(context.settings)
  let leftOut = 0
  for (const entry of (await entriesOf(location)) ?? []) {
    const entryName = posix.join(name, entry.name)
    if (rows.has(entry.name) || rows.has(`${entry.name}/`)) continue
    const isLent = path !== undefined && context.folder.locate(entryName) !== join(location, entry.name)
    if (isLent || denyingRule(entry.isDirectory() ? `${entryName}/` : entryName)) leftOut++
    else if (entry.isSymbolicLink()) rows.add(`${entry.name} (symbolic link)`)
    else if (entry.isDirectory() && (await entriesOf(join(location, entry.name)))?.length === 0)
      rows.add(`${entry.name}/`)
    else leftOut++
  }

  const listing = capped([...rows].sort(), MAX_ENTRIES, 'Use Glob to find particular files.')
  const note = leftOut > 0 && `[${leftOut} ignored or denied, and not shown.]`
  return { content: [listing, note].filter(Boolean).join('\n\n') || 'The folder is empty.' }
}

export const lsTool: Tool<z.infer<typeof input>, 'folder'> = {
  name: 'LS',
  kind: 'read',
  input,
  description: `Lists what is directly in a folder, with "/" after each folder's name. Ignored files are left out. To find files at any depth, use Glob.`,
  summarise: ({ path }, root) =>
    searchedIn(root, path)
      ? { ...callOnPath('List', path, root), isLookup: true }
      : { verb: 'List', aside: 'the project folder', subject: path, isLookup: true },
  needs: ({ path }) => ({ reads: { folder: path } }),
  run: (_input, context, { folder }) => list(folder, context),
}
