import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path'
import which from 'which'
import { PYRIGHT, TYPESCRIPT_SERVER, type ServerSpec } from './known-servers'

const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin'
const PYTHON_FOLDERS = [`.venv/${SCRIPTS}`, `venv/${SCRIPTS}`]
const PROGRAM_FOLDERS = ['node_modules/.bin', ...PYTHON_FOLDERS]
export const PROJECT_TSSERVER = 'node_modules/typescript/lib/tsserver.js'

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
function findAll(program: string, folders: string[]): string[] {
  const found = folders.length > 0 && which.sync(program, { path: folders.join(delimiter), all: true, nothrow: true })
  return (found || []).filter((path) => isAbsolute(program) || folders.some((each) => !relative(each, dirname(path))))
}

export const findOutside = (root: string, program: string): string | undefined =>
  findAll(program, foldersOutside(root)).find((path) => !isInProject(root, path))

export function findInProject(root: string, program: string, folders = PROGRAM_FOLDERS): string | undefined {
  const absolute = folders.map((folder) => join(root, folder))
  return findAll(program, absolute)[0]
}

export const projectPython = (root: string): string | undefined => findInProject(root, 'python', PYTHON_FOLDERS)

export const programOf = ({ command, name }: ServerSpec): string => command[0] ?? name

/** What Stet would run from the project to check edits, once it is trusted. Relative, with `/`. */
export function projectPrograms(root: string): string[] {
  const tsserver = join(root, PROJECT_TSSERVER)
  const runBy = new Map([
    [TYPESCRIPT_SERVER, existsSync(tsserver) ? tsserver : undefined],
    [PYRIGHT, projectPython(root)],
  ])
  return [...runBy]
    .flatMap(([spec, helper]) => {
      const server = findInProject(root, programOf(spec))
      return [server, helper && (server ?? findOutside(root, programOf(spec))) && helper]
    })
    .flatMap((path) => (path ? [relative(root, path).replaceAll(sep, '/')] : []))
}
