import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, extname, isAbsolute, join } from 'node:path'
import { isAtProjectPath, type Folders, type Loans } from './loans'
import { expandHome, ifReachable, isDiverted, isWithin, moved, realPathOf, statOf } from './paths'
import { credentialStores, storesIn } from './secrets'
import type { Access, SandboxKind } from './types'

/** What a command finds at a path and below it, unless a later area lies there. */
export interface Area {
  path: string
  /** `closed` can be opened by the person, and `hidden` cannot. An `empty` folder holds only later areas. */
  use: 'read' | 'write' | 'empty' | 'closed' | 'hidden' | 'link'
  /** What is put there, or where the link leads. */
  source: string
  /** It belongs to the draft, and takes the place of the machine's folder. */
  isPrivate?: boolean
  isFile?: boolean
}

/** Outer areas come first. */
export type Layout = Area[]

interface Inputs extends Folders {
  kind: SandboxKind
  loans: Loans
  access: Access
  resources: string[]
  /** The prefix under which this process sees the sandbox's mounts. */
  mountsRoot: string
  /** The draft cannot be written. */
  isReadOnly?: boolean
  /** Where the program keeps its settings and its sign-in. Writes there are real. */
  ownFolders?: string[]
}

/** Other programs keep their sockets and scratch files here. */
const SHARED = ['/tmp', '/var/tmp', '/run']

export const tempFolderOf = (layersFolder: string): string => join(layersFolder, 'tmp')

export const areaAt = (layout: Layout, path: string): Area | undefined =>
  layout.findLast((area) => isWithin(path, area.path))

export const isOpen = ({ use }: Area): boolean => use === 'read' || use === 'write'

const area = (use: Area['use'], path: string, source = path): Area => ({ use, path, source })

function realPlaceOf(path: string): string {
  return realPathOf(path) ?? (dirname(path) === path ? path : join(realPlaceOf(dirname(path)), basename(path)))
}

function createIfMissing(path: string): void {
  if (statOf(path)) return
  const isFile = extname(path) !== ''
  ifReachable(() => {
    mkdirSync(isFile ? dirname(path) : path, { recursive: true })
    if (isFile) writeFileSync(path, extname(path) === '.json' ? '{}' : '', { flag: 'a' })
  })
}

/** A read-only mount does not stop a connection, so each socket has to be covered. */
function boundSockets(): string[] {
  const rows = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm)
  const paths = new Set([...rows].map(([, path = '']) => path))
  return [...paths].flatMap((path) => (path.startsWith('/proc/') ? [] : (realPathOf(path) ?? [])))
}

/** Keeps in sight what commands need of the shared folders, such as a home folder or a Node that lies there. */
function keptInSight(paths: string[]): Area[] {
  const isShared = (path: string): boolean => SHARED.some((folder) => path !== folder && isWithin(path, folder))
  return [...new Set(paths)].flatMap((path) => {
    const real = isAbsolute(path) ? realPathOf(path) : undefined
    if (!real) return []
    return [
      ...(isShared(real) ? [area('read', real)] : []),
      ...(isShared(path) && real !== expandHome(path) ? [area('link', expandHome(path), real)] : []),
    ]
  })
}

/** The folders of PATH. A `bin` comes with the folder that holds it, where its libraries are. */
const programFolders = (): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((path) => (basename(path) === 'bin' ? [dirname(path), path] : [path]))

function privateAreas({ kind, layersFolder }: Inputs): Area[] {
  const temp = tempFolderOf(layersFolder)
  const areas =
    kind === 'seatbelt'
      ? [area('write', temp)]
      : SHARED.filter((path) => realPathOf(path) === path).map((path) =>
          area(path === '/run' ? 'empty' : 'write', path, temp),
        )
  return areas.map((each) => ({ ...each, isPrivate: true }))
}

function lentAreas({ loans, projectRoot }: Inputs): Area[] {
  return loans.list.flatMap(({ role, way, name, source, content }) => {
    if (way === 'read-only') return [area('read', role === 'project' ? join(projectRoot, name) : source)]
    // The others in the project come with the draft's folder.
    return role === 'project'
      ? []
      : [{ ...area('write', way === 'clone' ? content : source, content), isPrivate: true }]
  })
}

/** Commands could put a link in the way of a mount in their temporary folder, so it gets a folder that they cannot write. */
function foundationsOf(areas: Area[]): Area[] {
  const tops = SHARED.flatMap((shared) =>
    areas.flatMap(({ path }) => {
      const [top, ...rest] = isWithin(path, shared) ? path.slice(shared.length + 1).split('/') : []
      return top && rest.length > 0 ? [join(shared, top)] : []
    }),
  )
  const free = [...new Set(tops)].filter((top) => !areas.some(({ path }) => path === top))
  return free.map((path) => ({ ...area('empty', path), isPrivate: true }))
}

/** Leaves out the areas that would cover nothing, or land behind a link. */
function settle(areas: Area[], mountsRoot: string): Layout {
  const layout: Layout = []
  for (const next of areas.toSorted((a, b) => a.path.length - b.path.length)) {
    const outer = areaAt(layout, next.path)
    if (outer?.use === 'link' || (next.use === 'link' && outer?.use !== 'empty')) continue
    const isCover = next.use === 'closed' || next.use === 'hidden'
    if (!outer || !isOpen(outer)) {
      if (!isCover) layout.push(next)
      continue
    }
    const rest = next.path.slice(outer.path.length).replace(/^\//, '')
    const found = statOf(join(mountsRoot, outer.source, rest))
    if (found?.isSymbolicLink() || isDiverted(join(mountsRoot, outer.source), rest)) continue
    if (found || !isCover) layout.push({ ...next, isFile: found?.isDirectory() === false })
  }
  return layout
}

/** What one command may read and write. */
export function planLayout(inputs: Inputs): Layout {
  const { kind, projectRoot, draftRoot, layersFolder, loans, access, resources, mountsRoot } = inputs
  const isLinux = kind !== 'seatbelt'
  const root = isAtProjectPath(kind) ? projectRoot : draftRoot
  // A hidden link is hidden where it leads. Rules deny `.git` to the file tools, but commands need it.
  const hidden = access.hidden
    .filter((path) => basename(path) !== '.git')
    .map(expandHome)
    .flatMap((path) => [...new Set([join(realPlaceOf(dirname(path)), basename(path)), realPlaceOf(path)])])
  const neverOpened = [...hidden, projectRoot, draftRoot, layersFolder]
  const mayOpen = (path: string): boolean => !neverOpened.some((folder) => isWithin(path, folder))
  const openable = (paths: string[]): string[] => paths.map((path) => realPlaceOf(expandHome(path))).filter(mayOpen)

  const own = openable(inputs.ownFolders ?? [])
  const writable = [...new Set([...openable(access.allowed.write), ...own])]
  writable.forEach(createIfMissing)
  const readable = openable(access.allowed.read).filter((path) => !writable.some((folder) => isWithin(path, folder)))
  const opened = [...readable.map((path) => area('read', path)), ...writable.map((path) => area('write', path))]
  const openedPaths = new Set([...readable, ...writable, ...storesIn(own)])
  const stores = credentialStores().flatMap((path) => realPathOf(path) ?? [])
  const needed = [homedir(), '/etc/resolv.conf', loans.repositoryTop ?? '', ...resources]
  const inSight = isLinux ? keptInSight([...needed, ...programFolders()]) : []
  const isNeeded = ({ path }: Area): boolean =>
    mayOpen(path) && ![...stores, ...writable].some((folder) => isWithin(path, folder))

  const open = [
    ...inSight.filter(isNeeded),
    ...lentAreas(inputs),
    ...opened.filter(({ path }) => statOf(path)),
    { ...area(inputs.isReadOnly ? 'read' : 'write', root, draftRoot), isPrivate: true },
  ]
  const base = [area('read', '/'), ...privateAreas(inputs), ...(isLinux ? foundationsOf(open) : []), ...open]
  const uncovered = settle(base, mountsRoot)
  const sockets = isLinux ? boundSockets().filter((path) => !areaAt(uncovered, path)?.isPrivate) : []
  const inView = (path: string): string => (isWithin(path, projectRoot) ? moved(path, projectRoot, root) : path)
  return settle(
    [
      ...base,
      ...[...stores, ...sockets].filter((path) => !openedPaths.has(path)).map((path) => area('closed', path)),
      ...[...hidden.map(inView), layersFolder, root === projectRoot ? draftRoot : projectRoot].map((path) =>
        area('hidden', path),
      ),
    ],
    mountsRoot,
  )
}
