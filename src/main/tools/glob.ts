import { isAbsolute, resolve } from 'node:path'
import { z } from 'zod'
import { visibleFiles } from './search/project-files'
import { capped, globMatcher, openFolder } from './search/scope'
import { searchedIn } from './summaries'
import type { Tool } from './types'

const MAX_FILES = 200

const input = z.object({
  pattern: z.string().min(1).max(1000).describe('A glob, such as "src/**/*.{ts,tsx}".'),
  path: z.string().optional().describe('The folder to look in. The project root unless given.'),
})

/** Moves the fixed start of a pattern that leaves its folder into the folder. */
async function rooted(
  pattern: string,
  folder: string | undefined,
  root: string,
): Promise<[string, string | undefined]> {
  if (!isAbsolute(pattern) && !pattern.startsWith('../')) return [pattern, folder]
  const { default: picomatch } = await import('picomatch')
  const { base, glob } = picomatch.scan(pattern)
  const cut = glob ? base.length : pattern.lastIndexOf('/')
  const start = pattern.slice(0, cut) || '/'
  return [`./${pattern.slice(cut).replace(/^\//, '')}`, isAbsolute(start) ? start : resolve(root, folder ?? '.', start)]
}

export const globTool: Tool<z.infer<typeof input>, 'folder'> = {
  name: 'Glob',
  kind: 'read',
  input,
  description: `Finds files by name. Prefer it to find.

- A pattern without "/", such as "*.test.ts", matches at any depth. One with "/" is matched from path, where "**" spans folders.
- It gives up to ${MAX_FILES} paths, sorted. Ignored files and node_modules are left out unless path is inside them.`,
  summarise: ({ pattern, path }, root) => ({
    verb: 'Find files',
    code: pattern,
    aside: searchedIn(root, path),
    subject: pattern ?? path,
    isLookup: true,
  }),
  async needs({ pattern = '', path }, root) {
    const [, folder] = await rooted(pattern, path, root)
    return { reads: { folder } }
  },
  async run(sent, context, { folder }) {
    const [pattern] = await rooted(sent.pattern, sent.path, context.workspace.root)
    const { name } = await openFolder(folder, context)
    const files = await visibleFiles(name, context, await globMatcher(pattern, name))
    return {
      content: files.length > 0 ? capped(files, MAX_FILES, 'Narrow the pattern or the path.') : 'No files match.',
    }
  },
}
