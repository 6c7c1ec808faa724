import type { ViewedFile } from '../../shared/changes'
import type { FileState } from '../history/file-state'
import { UserError } from '../support/errors'
import { isBinary, textViewOf } from '../text/encoding'
import { lookAt } from '../workspace/disk'
import { readIn } from '../workspace/observe'
import { resolvePath } from '../workspace/paths'
import type { ReadContent } from './compared-file'

const LARGEST_BYTES = 8 * 1024 * 1024

interface Sources {
  root: string
  read: ReadContent
  /** What the conversation's draft has in place of the project's files. */
  draft: ReadonlyMap<string, FileState>
  findFiles: (query: string) => Promise<string[]>
}

/** A reply often gives just the end of a path. That is enough where only one file ends so. */
async function pathNamed({ root, draft, findFiles }: Sources, name: string): Promise<string> {
  const { path } = resolvePath(root, name)
  if (path === undefined) throw new UserError(`${name} is outside the project.`)
  if (draft.has(path) || lookAt(root, path)) return path
  const known = new Set([...draft.keys(), ...(await findFiles(path))])
  const [only, ...others] = [...known].filter((each) => each.endsWith(`/${path}`) && draft.get(each) !== null)
  if (only === undefined) throw new UserError(`There is no ${path} in the project.`)
  if (others.length > 0) throw new UserError(`Several files are named ${path}: ${[only, ...others].join(', ')}.`)
  return only
}

export async function viewFile(sources: Sources, name: string): Promise<ViewedFile> {
  const { root, read, draft } = sources
  const path = await pathNamed(sources, name)
  const state = draft.get(path)
  if (state === null) throw new UserError(`The draft deletes ${path}.`)
  const size = state ? ('size' in state ? state.size : 0) : (lookAt(root, path)?.size ?? 0)
  if (size > LARGEST_BYTES) throw new UserError(`${path} is too large to show here.`)
  const bytes = state ? state.kind === 'file' && (await read(state.hash, path)) : await readIn({ root }, path)
  if (!bytes || isBinary(bytes)) throw new UserError(`${path} is not a text file.`)
  return { path, text: textViewOf(bytes), isFromDraft: state !== undefined }
}
