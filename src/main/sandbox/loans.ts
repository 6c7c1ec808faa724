import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { findCaches } from './caches'
import { canCloneCheaply, ensureClone, isCloneWritten, isSmallBuildOutput, wasCloned } from './clones'
import { findGitFolders, type GitFolders } from './git-folders'
import { fingerprint, hasEntries, layerOf, replacePlaced, type Placed } from './layers'
import { isDiverted, isWithin, moved, realPathOf, statOf } from './paths'
import type { SandboxKind } from './types'

/** How many entries of a layer are compared around each command. */
const GLANCE = 500

/** One lent folder. */
export interface Loan {
  /** Relative for one in the project, else absolute. */
  name: string
  role: 'project' | 'repository' | 'cache'
  way: 'overlay' | 'clone' | 'link' | 'read-only'
  source: string
  layer: string
  /** Where it is mounted, cloned or linked. */
  content: string
  isGit: boolean
}

export interface Loans {
  list: Loan[]
  /** The `.git` files of the draft, by relative path. */
  gitFiles: Record<string, string>
  repositoryTop?: string
}

export interface Folders {
  projectRoot: string
  draftRoot: string
  layersFolder: string
}

export const isAtProjectPath = (kind: SandboxKind): boolean => kind === 'overlay' || kind === 'bind'

export const upperOf = ({ layer }: Loan): string => join(layer, 'upper')

function mountPoints(): string[] {
  const unescape = (path: string): string =>
    path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8)))
  return readFileSync('/proc/self/mounts', 'utf8')
    .split('\n')
    .map((line) => unescape(line.split(' ')[1] ?? '/'))
}

function chooseWay(kind: SandboxKind, { projectRoot, layersFolder }: Folders): (source: string) => Loan['way'] {
  if (kind === 'none') return () => 'link'
  if (!isAtProjectPath(kind)) return () => 'clone'
  if (kind === 'bind') {
    const isCheap = canCloneCheaply(projectRoot, layersFolder)
    return (source) => (isCheap && isWithin(source, projectRoot) ? 'clone' : 'read-only')
  }
  // The kernel overlays no folder that holds a mount, or its own layer.
  const obstacles = [...mountPoints(), layersFolder]
  return (source) => (obstacles.some((path) => path !== source && isWithin(path, source)) ? 'read-only' : 'overlay')
}

function gitFilesOf({ pointers }: GitFolders, projectRoot: string, loans: Loan[]): Record<string, string> {
  const named = ({ path, target }: GitFolders['pointers'][number]): string => {
    if (isWithin(target, projectRoot)) return relative(dirname(join(projectRoot, path)), target)
    const clone = loans.find(({ way, source }) => way === 'clone' && isWithin(target, source))
    return clone ? moved(target, clone.source, clone.content) : target
  }
  return Object.fromEntries(pointers.map((pointer) => [pointer.path, `gitdir: ${named(pointer)}\n`]))
}

/** Decides what is lent, and in which way. It changes nothing in the draft. */
export function planLoans(kind: SandboxKind, folders: Folders, lent: string[]): Loans {
  const { projectRoot, draftRoot, layersFolder } = folders
  mkdirSync(layersFolder, { recursive: true })
  const git = findGitFolders(projectRoot)
  const wayOf = chooseWay(kind, folders)
  const loan = (role: Loan['role'], name: string): Loan => {
    const layer = layerOf(layersFolder, name)
    const [source, content] =
      role === 'project' ? [join(projectRoot, name), join(draftRoot, name)] : [name, join(layer, 'content')]
    const isGit = role === 'repository' || basename(name) === '.git'
    const usual = wayOf(source)
    // A folder keeps the way that it was first lent in, since its layer is of that kind.
    const isCloned =
      role === 'project' && usual !== 'link' && (wasCloned(layer) || (!statOf(layer) && isSmallBuildOutput(source)))
    return { name, role, way: isCloned ? 'clone' : usual, source, layer, content, isGit }
  }

  const names = [...new Set([...git.inside, ...lent].map((name) => name.replace(/\/+$/, '')))].filter((name) => {
    const path = join(projectRoot, name)
    return (
      path !== projectRoot && isWithin(path, projectRoot) && realPathOf(path) === path && statOf(path)?.isDirectory()
    )
  })
  const outermost = names.filter((name) => !names.some((other) => name.startsWith(`${other}/`)))
  // Away from the project's path, nothing leads git to a repository above it.
  const repositories = kind === 'none' || (git.top && !isAtProjectPath(kind)) ? [] : git.outside
  const caches = kind === 'overlay' ? findCaches().filter((cache) => !isWithin(cache, projectRoot)) : []
  const list = [
    ...outermost.map((name) => loan('project', name)),
    ...repositories.map((path) => loan('repository', path)),
    ...caches.map((path) => loan('cache', path)).filter(({ way }) => way === 'overlay'),
  ]
  return { list, gitFiles: gitFilesOf(git, projectRoot, list), repositoryTop: git.top }
}

export function placedBy({ list, gitFiles }: Loans): Placed {
  const placed: Placed = {}
  for (const { role, name, way } of list)
    if (role === 'project') placed[name] = way === 'clone' || way === 'link' ? 'stand-in' : 'mount point'
  for (const path of Object.keys(gitFiles)) placed[path] = 'stand-in'
  return placed
}

function link({ source, content }: Loan): void {
  if (statOf(content)?.isDirectory() && hasEntries(content)) return
  rmSync(content, { recursive: true, force: true })
  mkdirSync(dirname(content), { recursive: true })
  symlinkSync(source, content, 'junction')
}

/** Makes the mount points, clones and links, and gives the loans whose place in the draft was free. */
export async function placeLoans(loans: Loans, folders: Folders, areClonesStale: boolean): Promise<Loans> {
  const { draftRoot, layersFolder } = folders
  await replacePlaced(layersFolder, draftRoot, placedBy(loans))
  const list = loans.list.filter(({ role, name, way }) => {
    return role !== 'project' || !isDiverted(draftRoot, way === 'link' ? name : `${name}/`)
  })
  for (const loan of list) {
    if (loan.way === 'link') link(loan)
    else if (loan.way === 'clone') await ensureClone(loan, areClonesStale)
    else mkdirSync(loan.content, { recursive: true })
  }
  for (const [path, text] of Object.entries(loans.gitFiles)) {
    if (isDiverted(draftRoot, path)) continue
    const file = join(draftRoot, path)
    mkdirSync(dirname(file), { recursive: true })
    if (!statOf(file)) writeFileSync(file, text, { flag: 'wx' })
  }
  return { ...loans, list }
}

const hasLayer = ({ role, way }: Loan): boolean => role !== 'cache' && (way === 'overlay' || way === 'clone')

const glanceAt = (loan: Loan): Promise<string> =>
  fingerprint(loan.way === 'clone' ? loan.content : upperOf(loan), loan.isGit, GLANCE)

export async function writtenLoans({ list }: Loans): Promise<string[]> {
  const written: string[] = []
  for (const loan of list.filter(hasLayer))
    if (loan.way === 'clone' ? await isCloneWritten(loan) : await glanceAt(loan)) written.push(loan.name)
  return written
}

/** Gives a way to ask which layers have changed since now. */
export async function watchLoans({ list }: Loans): Promise<() => Promise<string[]>> {
  const layered = list.filter(hasLayer)
  const before = await Promise.all(layered.map(glanceAt))
  return async () => {
    const after = await Promise.all(layered.map(glanceAt))
    return layered.filter((_, index) => before[index] !== after[index]).map(({ name }) => name)
  }
}
