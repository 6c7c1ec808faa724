import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { findAll, findOutside } from '../support/find-program'
import { PYRIGHT, TYPESCRIPT_SERVER, type ServerSpec } from './known-servers'

const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin'
const PYTHON_FOLDERS = [`.venv/${SCRIPTS}`, `venv/${SCRIPTS}`]
const PROGRAM_FOLDERS = ['node_modules/.bin', ...PYTHON_FOLDERS]
export const PROJECT_TSSERVER = 'node_modules/typescript/lib/tsserver.js'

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
