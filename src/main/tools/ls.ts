import { posix } from 'node:path'
import { z } from 'zod'
import { pathField } from './files/path-field'
import { unlistedIn, withFolders } from './search/left-out'
import { below, visibleFiles } from './search/project-files'
import { capped, openFolder } from './search/scope'
import { callOnPath, searchedIn } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const MAX_ENTRIES = 500

const input = z.object({ path: pathField('The folder to list') })

async function list(folder: AllowedPath, context: ToolContext): Promise<ToolResult> {
  const { name } = await openFolder(folder, context)
  const files = await visibleFiles(name, context)
  const rows = new Set(files.map((file) => (below(name, file) ?? file).replace(/\/[^]*/, '/')))

  // ripgrep lists neither links nor empty folders.
  let leftOut = 0
  for (const { name: child, kind } of await unlistedIn(folder, withFolders(files), context)) {
    if (kind === 'link') rows.add(`${posix.basename(child)} (symbolic link)`)
    else if (kind === 'empty folder') rows.add(`${posix.basename(child)}/`)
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
