import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import { isForeignUncPath, pathWithin } from '../workspace/paths'
import { statsAt } from './files/open'
import { globMatcher } from './search/globs'
import { nothingFound } from './search/left-out'
import { visibleFiles } from './search/project-files'
import { capped, openFolder } from './search/scope'
import { searchedIn, shortPath } from './summaries'
import type { Tool } from './types'

const MAX_FILES = 200
const FIXED_START = /^(?:[^*?[\]{}()!,\\/]*\/)+(?=.)/

const input = z.object({
  pattern: z.string().min(1).max(1000).describe('A glob, such as "src/**/*.{ts,tsx}".'),
  path: z.string().optional().describe('The folder to look in. The project root unless given.'),
})

/** Moves the fixed start of a pattern into the folder, so that one which is ignored, linked or outside is searched. */
function rooted(sent: string, folder: string | undefined, root: string): [string, string | undefined] {
  const isFromTop = shortPath(sent, root) !== sent
  const [pattern, from] = isFromTop ? [`./${shortPath(sent, root)}`, root] : [sent, resolve(root, folder ?? '.')]
  const [start] = FIXED_START.exec(pattern) ?? []
  if (!start) return [pattern, folder]
  if (isForeignUncPath(start, root)) return [pattern, start]
  const [below, fromTop] = [resolve(from, start), resolve(root, start)]
  const repeatsFolder = pathWithin(from, fromTop) !== undefined && !existsSync(below)
  return [`./${pattern.slice(start.length)}`, repeatsFolder ? fromTop : below]
}

export const globTool: Tool<z.infer<typeof input>, 'folder'> = {
  name: 'Glob',
  kind: 'read',
  input,
  description: `Finds files by name. Prefer it to find.

- A pattern without "/", such as "*.test.ts", matches at any depth. One with "/" is matched from path, where "**" spans folders.
- It gives up to ${MAX_FILES} paths, sorted. Ignored files and node_modules are left out unless path, or the start of the pattern, is inside them.`,
  summarise: ({ pattern, path }, root) => ({
    verb: 'Find files',
    code: pattern,
    aside: searchedIn(root, path),
    subject: pattern ?? path,
    isLookup: true,
  }),
  needs: ({ pattern = '', path }, root) => ({ reads: { folder: rooted(pattern, path, root)[1] } }),
  async run(sent, context, { folder }) {
    const [pattern] = rooted(sent.pattern, sent.path, context.workspace.root)
    if (pattern !== sent.pattern && !statsAt(folder, 'read'))
      return { content: `No files match: ${folder.name} does not exist.` }
    const { name } = await openFolder(folder, context)
    const wanted = await globMatcher(pattern, name)
    const files = await visibleFiles(name, context, wanted)
    if (files.length === 0) return { content: await nothingFound('No files match.', folder, wanted, context) }
    return { content: capped(files, MAX_FILES, 'Narrow the pattern or the path.') }
  },
}
