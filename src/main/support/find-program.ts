import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, relative, sep } from 'node:path'
import which from 'which'

/** As spelled, or once its links are followed. */
export function isInProject(root: string, path: string): boolean {
  return [path, ...(existsSync(path) ? [realpathSync.native(path)] : [])].some((each) => {
    const fromRoot = relative(root, each)
    return fromRoot.split(sep)[0] !== '..' && !isAbsolute(fromRoot)
  })
}

/** PATH without what leads into the project, as `npm start` and an active virtual environment make it do. */
export const foldersOutside = (root: string): string[] =>
  (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && !isInProject(root, folder))

/** On Windows `which` looks in the current folder first, so its answers are held to the folders that were asked. */
export function findAll(program: string, folders: string[]): string[] {
  const found = folders.length > 0 && which.sync(program, { path: folders.join(delimiter), all: true, nothrow: true })
  return (found || []).filter((path) => isAbsolute(program) || folders.some((each) => !relative(each, dirname(path))))
}

export const findOutside = (root: string, program: string): string | undefined =>
  findAll(program, foldersOutside(root)).find((path) => !isInProject(root, path))
