// A search that found nothing says where it did not look.
import { readdir } from 'node:fs/promises'
import type { Dirent } from 'node:fs'
import { join, posix } from 'node:path'
import { ancestorsOf } from '../../history/project-path'
import { codeOf } from '../../support/errors'
import { counted } from '../../text/words'
import { VERSION_CONTROL } from '../../workspace/sweep/ignore-rules'
import { denialsOf } from '../files/denied'
import type { AllowedPath, ToolContext } from '../types'
import { visibleFiles } from './project-files'

const MOST_NAMED = 12
const MOST_FOLDERS = 2000

/** Undefined for a folder that is not on disk, or may not be opened. */
export async function entriesOf(location: string): Promise<Dirent[] | undefined> {
  try {
    return await readdir(location, { withFileTypes: true })
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) return undefined
    throw error
  }
}

export interface Unlisted {
  name: string
  kind: 'link' | 'denied' | 'empty folder' | 'ignored folder' | 'ignored file'
}

/** What is directly in a folder, but is not `listed`. A draft has the folders that it was lent as well. */
export async function unlistedIn(
  { name, path, location }: Pick<AllowedPath, 'name' | 'path' | 'location'>,
  listed: ReadonlySet<string>,
  { folder, workspace, settings, tool }: ToolContext,
): Promise<Unlisted[]> {
  const denyingRule = denialsOf(settings, 'read', tool)
  const placeOf = (entry: Dirent): string =>
    path === undefined ? join(location, entry.name) : folder.locate(posix.join(name, entry.name))
  const inProject = path === undefined ? location : join(workspace.root, path)
  const own = (await entriesOf(location)) ?? []
  const projects = inProject === location ? [] : ((await entriesOf(inProject)) ?? [])
  const lent = projects.filter((entry) => placeOf(entry) === join(inProject, entry.name))

  const unlisted = new Map<string, Unlisted['kind']>()
  for (const entry of [...own, ...lent]) {
    const child = posix.join(name, entry.name)
    if (listed.has(child)) continue
    if (denyingRule(entry.isDirectory() ? `${child}/` : child)) unlisted.set(child, 'denied')
    else if (entry.isSymbolicLink()) unlisted.set(child, 'link')
    else if (!entry.isDirectory()) unlisted.set(child, 'ignored file')
    else unlisted.set(child, (await entriesOf(placeOf(entry)))?.length === 0 ? 'empty folder' : 'ignored folder')
  }
  return [...unlisted].map(([child, kind]) => ({ name: child, kind }))
}

/** The files, and the folders that they are in. */
export const withFolders = (files: string[]): Set<string> =>
  new Set(files.flatMap((file) => [...ancestorsOf(file), file]))

function inWords(label: string, names: string[]): string | false {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : ''
  return names.length > 0 && `${label}: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`
}

/** `lead`, and then the places under `start` that a search passes over, and where a `wanted` file could be. */
export async function nothingFound(
  lead: string,
  start: AllowedPath,
  wanted: (name: string) => boolean,
  context: ToolContext,
): Promise<string> {
  const files = await visibleFiles(start.name, context)
  const listed = withFolders(files)
  const isInside = (name: string): boolean => start.name === '.' || name.length > start.name.length
  const folders = [...new Set(files.flatMap(ancestorsOf))].filter(isInside).sort((a, b) => a.length - b.length)
  const placeOf = (name: string): Pick<AllowedPath, 'name' | 'path' | 'location'> =>
    start.path === undefined
      ? { name, path: undefined, location: name }
      : { name, path: name, location: context.folder.locate(name) }

  const unlisted: Unlisted[] = []
  for (const place of [start, ...folders.slice(0, MOST_FOLDERS).map(placeOf)]) {
    unlisted.push(...(await unlistedIn(place, listed, context)))
  }
  const namesOf = (kind: Unlisted['kind']): string[] =>
    unlisted.filter((each) => each.kind === kind).map(({ name }) => name)
  const ignored = [...namesOf('ignored file').filter(wanted), ...namesOf('ignored folder').map((name) => `${name}/`)]
  const places = [inWords('Ignored', ignored), inWords('Symbolic links', namesOf('link'))].filter(Boolean)
  const denied = namesOf('denied').filter((name) => !VERSION_CONTROL.has(posix.basename(name))).length
  const notes = [
    places.length > 0 && `Not searched, unless given as path. ${places.join(' ')}`,
    denied > 0 && `Rules deny ${counted(denied, 'path')} here.`,
    folders.length > MOST_FOLDERS && 'Deeper folders may hold more that is ignored or linked.',
  ].filter(Boolean)
  return notes.length > 0 ? `${lead}\n\n[${notes.join(' ')}]` : lead
}
