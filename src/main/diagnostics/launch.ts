import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import which from 'which'
import { UserError } from '../support/errors'
import type { ServerSpec } from './known-servers'
import { findInProject, findOutside, foldersOutside, isInProject, programOf, projectPython } from './project-programs'

export interface Launch {
  program: string
  args: string[]
  cwd: string
  env: NodeJS.ProcessEnv
  initializationOptions?: unknown
  /** Answers to `workspace/configuration`, by section. */
  configuration: Record<string, unknown>
}

/** Each can make Node or Python load code from the project. */
const CODE_PATH_VARIABLES = /^(PATH|NODE_OPTIONS|NODE_PATH|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV)$/i

/** How to start a server. Without trust, nothing that lives in the project is run. Throws UserError. */
export function planLaunch(spec: ServerSpec, root: string, isTrusted: boolean): Launch {
  const name = programOf(spec)
  const isBare = basename(name) === name
  const outside = isBare || isAbsolute(name) ? findOutside(root, name) : undefined
  const own =
    (isBare && findInProject(root, name)) || which.sync(isBare ? name : resolve(root, name), { nothrow: true })
  const program = isTrusted ? own : outside
  if (!program && own) throw new UserError(`${name} is installed in this project, and runs only once you trust it.`)
  if (!program) throw new UserError(`${name} was not found${isBare ? ' on PATH' : ''}. Install it to check this file.`)

  const python = spec.dialect === 'pyright' && isTrusted ? projectPython(root) : undefined
  return {
    program,
    args: spec.command.slice(1),
    // Version managers pick the project's own copy of a program by the current folder.
    cwd: isTrusted ? root : dirname(program),
    env: isTrusted ? process.env : environmentOutside(root),
    initializationOptions: spec.dialect === 'typescript' ? typescriptOptions(program, root, isTrusted) : undefined,
    configuration: python ? { python: { pythonPath: python } } : {},
  }
}

function environmentOutside(root: string): NodeJS.ProcessEnv {
  const harmless = Object.entries(process.env).filter(([name]) => !CODE_PATH_VARIABLES.test(name))
  return { ...Object.fromEntries(harmless), PATH: foldersOutside(root).join(delimiter) }
}

/** Unless it is told where TypeScript is, the server runs the project's copy, which loads the project's plugins. */
function typescriptOptions(program: string, root: string, isTrusted: boolean): unknown {
  const path = isTrusted ? undefined : tsserverOutside(program, root)
  return { disableAutomaticTypingAcquisition: true, tsserver: { path, useSyntaxServer: 'never' } }
}

function tsserverOutside(program: string, root: string): string {
  const moduleFolders = [program, findOutside(root, 'tsserver') ?? program].flatMap(
    (neighbour) => createRequire(realpathSync.native(neighbour)).resolve.paths('typescript') ?? [],
  )
  const found = moduleFolders
    .map((folder) => join(folder, 'typescript/lib/tsserver.js'))
    .find((path) => existsSync(path) && !isInProject(root, path))
  if (found) return found
  throw new UserError('No TypeScript is installed beside the server. Install it, or trust the project to use its own.')
}
