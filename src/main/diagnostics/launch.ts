import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import which from 'which'
import { UserError } from '../support/errors'
import type { ServerSpec } from './known-servers'
import { findOutside, foldersOutside, isInProject } from '../support/find-program'
import { findInProject, programOf, PROJECT_TSSERVER, projectPython } from './project-programs'
import type { CopyPlace } from './types'

export interface Launch {
  /** The folder that it is to check. */
  root: string
  /** The process with which it is to end. Null in a sandbox, where Stet's cannot be seen. */
  processId: number | null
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

/**
 * How to start a server. Without trust, nothing that lives in the project is run. `place` gives the path at
 * which it finds a file of the project. Throws UserError.
 */
export function planLaunch(spec: ServerSpec, root: string, isTrusted: boolean, place = (path: string) => path): Launch {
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
    root: place(root),
    processId: process.pid,
    program: place(program),
    args: spec.command.slice(1).map(place),
    // Version managers pick the project's own copy of a program by the current folder.
    cwd: isTrusted ? place(root) : dirname(program),
    env: isTrusted ? process.env : environmentOutside(root),
    initializationOptions:
      spec.dialect === 'typescript'
        ? typescriptOptions(isTrusted ? undefined : tsserverOutside(program, root))
        : undefined,
    configuration: python ? { python: { pythonPath: place(python) } } : {},
  }
}

export function obstacleToLaunch(spec: ServerSpec, root: string, isTrusted: boolean): string | undefined {
  try {
    planLaunch(spec, root, isTrusted)
    return undefined
  } catch (error) {
    if (error instanceof UserError) return error.message
    throw error
  }
}

/** The project decides which server that is. What the copy holds is the agent's, and runs only in a sandbox. */
export async function planLaunchInCopy(
  spec: ServerSpec,
  root: string,
  isTrusted: boolean,
  copy: CopyPlace,
): Promise<Launch> {
  const place = (path: string): string =>
    copy.isContained && `${path}${sep}`.startsWith(`${root}${sep}`) ? join(copy.root, relative(root, path)) : path
  const plan = planLaunch(spec, root, isTrusted, place)
  // An unknown server may run the build scripts of the folder that it checks, so it is only shown the copy's texts.
  if (!copy.isContained && !spec.dialect) return plan
  const { file, args, cwd, env } = await copy.launch({
    file: plan.program,
    args: plan.args,
    cwd: plan.cwd,
    env: plan.env,
  })
  const launch = { ...plan, root: copy.root, program: file, args, cwd, env }
  if (copy.isContained) return { ...launch, processId: null }
  if (spec.dialect !== 'typescript' || !isTrusted) return launch
  const own = join(root, PROJECT_TSSERVER)
  return { ...launch, initializationOptions: typescriptOptions(existsSync(own) ? own : tsserverOutside(file, root)) }
}

function environmentOutside(root: string): NodeJS.ProcessEnv {
  const harmless = Object.entries(process.env).filter(([name]) => !CODE_PATH_VARIABLES.test(name))
  return { ...Object.fromEntries(harmless), PATH: foldersOutside(root).join(delimiter) }
}

/** Unless it is told where TypeScript is, the server runs the project's copy, which loads the project's plugins. */
function typescriptOptions(path: string | undefined): unknown {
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
